"""Keeps a Catalog in step with the card folders, rereading only the files that changed."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import NamedTuple

from app.decks.card_file import read_card
from app.decks.catalog import IMAGE_TYPES, Catalog
from app.decks.model import Card, Deck, Fault, Page, Source, deck_of
from app.decks.outline import FormatError
from app.decks.page_file import plain_deck, read_deck, read_page

MAX_FILE_BYTES = 256 * 1024
MARKDOWN_TYPES = {".md", ".markdown"}


class Folder(NamedTuple):
    """A folder of decks, or just one deck in it."""

    root: Path
    deck: str = ""
    depth: int = 20


class _File(NamedTuple):
    root: int
    path: str
    stamp: tuple[int, int, int]


def read_source(path: PurePosixPath, data: bytes) -> Source:
    """Read a file as what its place in the deck makes it. Raises FormatError."""
    if len(data) > MAX_FILE_BYTES:
        raise FormatError(1, "This file is over the limit of 256 KB.")
    try:
        text = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError(line, "This file is not UTF-8 text. Save it again as UTF-8.") from None
    if path.name.lower() == "deck.md" and len(path.parts) <= 2:
        return read_deck(path, text)
    return read_page(path, text) if path.parent.name == "pages" else read_card(path, text)


class Library:
    """The roots are laid over each other, so a folder of one's own may add to a built-in deck of the same name."""

    def __init__(self, folders: Sequence[Path | Folder]) -> None:
        self._folders = [Folder(folder) if isinstance(folder, Path) else folder for folder in folders]
        self._roots = [folder.root for folder in self._folders]
        self._lock = Lock()
        self._read: dict[_File, Source | Fault | None] = {}
        self._catalog = self._assemble()

    def catalog(self) -> Catalog:
        with self._lock:
            files = [
                file
                for index, (root, deck, depth) in enumerate(self._folders)
                for file in _walk(index, root, deck and f"{deck}/", depth)
            ]
            if self._read.keys() != set(files):
                self._read = {file: self._read.get(file) or self._load(file) for file in files}
                self._catalog = self._assemble()
            return self._catalog

    def _load(self, found: _File) -> Source | Fault | None:
        """None stands for an image."""
        root, path = self._roots[found.root], PurePosixPath(found.path)
        file, suffix = root / path, path.suffix.lower()
        if suffix not in MARKDOWN_TYPES | IMAGE_TYPES:
            return Fault(file, 1, "This is not a card: only .md files and images are read.", is_error=False)
        folder = root / path.parts[0] if len(path.parts) > 1 else root
        if not file.is_file() or not file.resolve().is_relative_to(folder.resolve()):
            return Fault(file, 1, "This is not a file inside its deck, so it is not read.")
        if suffix in IMAGE_TYPES:
            return None
        try:
            with file.open("rb") as stream:
                return read_source(path, stream.read(MAX_FILE_BYTES + 1))
        except FormatError as error:
            return Fault(file, error.line, str(error))
        except OSError as error:
            return Fault(file, 1, f"This file cannot be read: {error.strerror}.")

    def _assemble(self) -> Catalog:
        cards: dict[str, Card] = {}
        sources: dict[PurePosixPath, Source] = {}
        files: dict[PurePosixPath, Path] = {}
        faults: list[Fault] = []
        # The older file keeps a contested id, so that a copy cannot take over its history.
        for found, read in sorted(self._read.items(), key=lambda item: (item[0].root, item[0].stamp, item[0].path)):
            path = PurePosixPath(found.path)
            file = self._roots[found.root] / path
            if isinstance(read, Fault):
                faults.append(read)
            elif isinstance(read, Card) and read.id in cards:
                faults.append(Fault(file, 1, f"The id “{read.id}” is already used by {files[cards[read.id].path]}."))
            elif path in files:
                faults.append(Fault(file, 1, f"This file has the same name as {files[path]}. Rename it."))
            else:
                files[path] = file
                if read:
                    sources[path] = read
                if isinstance(read, Card):
                    cards[read.id] = read
        in_order = sorted(self._read, key=lambda found: (found.root, found.path))
        rank = {id: place for place, id in enumerate(dict.fromkeys(deck_of(PurePosixPath(f.path)) for f in in_order))}
        ordered = sorted(sources.values(), key=lambda source: (rank[source.deck], _place(source)))
        decks = {source.deck: plain_deck(source.deck) for source in ordered}
        decks.update({source.id: source for source in ordered if isinstance(source, Deck)})
        return Catalog(
            decks=decks,
            cards={source.id: source for source in ordered if isinstance(source, Card)},
            sources={source.path: source for source in ordered},
            files=files,
            faults=tuple(sorted(faults, key=lambda fault: fault.file)),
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
            yield _File(index, prefix.rstrip("/"), (0, 0, 0))
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        try:
            if depth and entry.is_dir(follow_symlinks=not prefix):
                yield from _walk(index, root, f"{prefix}{entry.name}/", depth - 1)
                continue
            stat = entry.stat()
            stamp = (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size)
        except OSError:
            stamp = (0, 0, 0)
        yield _File(index, prefix + entry.name, stamp)
