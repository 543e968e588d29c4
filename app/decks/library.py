"""Keeps a Catalog in step with the card folders, rereading only the files that changed."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import NamedTuple

from app.decks.card_file import read_card
from app.decks.catalog import IMAGE_TYPES, Catalog
from app.decks.ids import id_line, id_taken
from app.decks.ledger import Ledger
from app.decks.model import Card, Deck, Fault, Page, Source, deck_of
from app.decks.outline import FormatError
from app.decks.page_file import plain_deck, read_deck, read_page
from app.paths import BUILT_IN_CARDS

MAX_FILE_BYTES = 256 * 1024
MARKDOWN_TYPES = {".md", ".markdown"}
_UNDECODED = re.compile("[\ud800-\udfff]")


class Folder(NamedTuple):
    """A folder of decks, or just one deck in it."""

    root: Path
    deck: str = ""
    depth: int = 20


class _File(NamedTuple):
    root: int
    path: str
    stamp: tuple[int, ...]


def decode(data: bytes) -> str:
    """Raises FormatError."""
    if len(data) > MAX_FILE_BYTES:
        raise FormatError(1, "This file is over the limit of 256 KB.")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError(line, "This file is not UTF-8 text. Save it again as UTF-8.") from None


def is_deck_file(path: PurePosixPath) -> bool:
    return path.name.lower() == "deck.md" and len(path.parts) <= 2


def read_source(path: PurePosixPath, data: bytes) -> Source:
    """Read a file as what its place in the deck makes it. Raises FormatError."""
    text = decode(data)
    if is_deck_file(path):
        return read_deck(path, text)
    return read_page(path, text) if path.parent.name == "pages" else read_card(path, text)


def card_if_any(path: PurePosixPath, data: bytes) -> Card | None:
    """None for a page, a deck's own file or a broken card."""
    try:
        source = read_source(path, data)
    except FormatError:
        return None
    return source if isinstance(source, Card) else None


def is_markdown(path: PurePosixPath) -> bool:
    return path.suffix.lower() in MARKDOWN_TYPES


class Library:
    """The roots are laid over each other, so a folder of one's own may add to a built-in deck of the same name.

    The last root's ledger is read. It is also kept up to date, unless that root is built in or given as a Folder.
    """

    def __init__(self, folders: Sequence[Path | Folder]) -> None:
        self._folders = [Folder(folder) if isinstance(folder, Path) else folder for folder in folders]
        self._roots = [folder.root for folder in self._folders]
        self._lock = Lock()
        self._read: dict[_File, Source | Fault | None] = {}
        self._keeps_ledger = isinstance(folders[-1], Path) and folders[-1] != BUILT_IN_CARDS
        self._found: list[_File] = []
        self._catalog = self._assemble()

    def catalog(self) -> Catalog:
        with self._lock:
            files = [
                file
                for index, (root, deck, depth) in enumerate(self._folders)
                for file in _walk(index, root, deck and f"{deck}/", depth)
            ]
            if files != self._found:
                self._read = {file: self._read[file] if file in self._read else self._load(file) for file in files}
                self._catalog, self._found = self._assemble(), files
            return self._catalog

    def _load(self, found: _File) -> Source | Fault | None:
        """None stands for an image."""
        root, path = self._roots[found.root], PurePosixPath(found.path)
        file, suffix = root / path, path.suffix.lower()
        if _UNDECODED.search(found.path):
            shown = root / _UNDECODED.sub("?", found.path)
            return Fault(shown, 1, "This file's name is not UTF-8. Rename it.")
        if suffix not in MARKDOWN_TYPES | IMAGE_TYPES:
            return Fault(file, 1, "This is not a card: only .md files and images are read.", is_error=False)
        folder = root / path.parts[0] if len(path.parts) > 1 else root
        try:
            # Only the deck's folder and the file itself can be links, since the walk follows no others.
            if not file.is_file() or (file.is_symlink() and not file.resolve().is_relative_to(folder.resolve())):
                return Fault(file, 1, "This is not a file inside its deck, so it is not read.")
            if suffix in IMAGE_TYPES:
                return None
            with file.open("rb") as stream:
                return read_source(path, stream.read(MAX_FILE_BYTES + 1))
        except FormatError as error:
            return Fault(file, error.line, str(error))
        except OSError as error:
            return Fault(file, 1, f"This file cannot be read: {error.strerror}.")

    def _assemble(self) -> Catalog:
        ledger = Ledger(self._roots[-1])
        last = len(self._roots) - 1
        broken = {found.path for found, read in self._read.items() if found.root == last and isinstance(read, Fault)}
        holders = {id: self._roots[last] / path for id, path in ledger.holders.items() if path in broken}
        sources: dict[PurePosixPath, Source] = {}
        files: dict[PurePosixPath, Path] = {}
        own: dict[PurePosixPath, Path] = {}
        faults: list[Fault] = []
        kept: list[Card] = []
        copies: list[Card] = []

        def precedence(found: _File) -> tuple[object, ...]:
            read = self._read[found]
            return (found.root, ledger.rank(read) if isinstance(read, Card) else 0, found.stamp, found.path)

        for found in sorted(self._read, key=precedence):
            read, root = self._read[found], self._roots[found.root]
            path = read.path if isinstance(read, Source) else PurePosixPath(found.path)
            file = root / path
            if root != BUILT_IN_CARDS and not _UNDECODED.search(found.path):
                own[path] = file
            if isinstance(read, Fault):
                faults.append(read)
            elif path in files:
                faults.append(Fault(file, 1, f"This file has the same name as {files[path]}. Rename it."))
            elif isinstance(read, Card) and read.id in holders:
                faults.append(Fault(file, id_line(read.text), id_taken(read.id, holders[read.id])))
                copies.append(read)
            else:
                files[path] = file
                if read:
                    sources[path] = read
                if isinstance(read, Card):
                    holders[read.id] = file
                    kept += [read] if found.root == last else []
        ledger.note(kept, copies)
        if self._keeps_ledger:
            ledger.save()
        # Built-in decks come first.
        in_order = sorted(sources, key=lambda path: (files[path] == own.get(path), path.parts))
        rank = {id: place for place, id in enumerate(dict.fromkeys(map(deck_of, in_order)))}
        ordered = sorted(sources.values(), key=lambda source: (rank[source.deck], _place(source)))
        decks = {source.deck: plain_deck(source.deck) for source in ordered}
        decks.update({source.id: source for source in ordered if isinstance(source, Deck)})
        return Catalog(
            decks=decks,
            cards={source.id: source for source in ordered if isinstance(source, Card)},
            sources={source.path: source for source in ordered},
            files=files,
            faults=tuple(sorted(faults, key=lambda fault: fault.file)),
            own=own,
            held_ids={PurePosixPath(path): id for id, path in ledger.holders.items()},
            former_ids=ledger.former_ids(kept, holders),
        )


def _place(source: Source) -> tuple[float, str]:
    number = source.number if isinstance(source, Card | Page) else None
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(source.path).casefold())
    return (float("inf") if number is None else number, name)


def _walk(index: int, root: Path, prefix: str, depth: int) -> Iterator[_File]:
    """Runs on every request, so it avoids pathlib. A deck's folder may be a link; nothing deeper is followed."""
    try:
        entries = list(os.scandir(f"{root}/{prefix}"))
    except OSError:
        # A missing root is an empty one. An unreadable folder is reported as a file that is not a card.
        if prefix:
            yield _File(index, prefix.rstrip("/"), (0, 0, 0, 0))
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        try:
            if depth and entry.is_dir(follow_symlinks=not prefix):
                yield from _walk(index, root, f"{prefix}{entry.name}/", depth - 1)
                continue
            stat = entry.stat()
            stamp = (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino)
        except OSError:
            stamp = (0, 0, 0, 0)
        yield _File(index, prefix + entry.name, stamp)
