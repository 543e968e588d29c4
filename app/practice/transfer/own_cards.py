"""Adding an export's card files to the own cards, without replacing a file or contesting an id."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile

from app.decks.catalog import IMAGE_TYPES, Catalog
from app.decks.library import MARKDOWN_TYPES, MAX_FILE_BYTES, read_source
from app.decks.model import Card
from app.decks.outline import FormatError
from app.practice import photos
from app.practice.transfer.staging import read_entry
from app.store.archive import CARDS

_MAX_DEPTH = 20
_MAX_NAME_BYTES = 200


class Sorted(NamedTuple):
    new: list[PurePosixPath]
    left_out: list[PurePosixPath]  # not those that are here already, byte for byte


def sort_out(export: ZipFile, catalog: Catalog, own_cards: Path) -> Sorted:
    found = Sorted([], [])
    for name in dict.fromkeys(export.namelist()):
        if name.startswith(CARDS) and not name.endswith("/"):
            path = PurePosixPath(name.removeprefix(CARDS))
            if name != CARDS + str(path) or not _is_readable(export, path):
                found.left_out.append(path)
                continue
            data, file = _read(export, path), own_cards / path
            if not file.is_file() or file.stat().st_size != len(data) or file.read_bytes() != data:
                is_taken = _is_blocked(file) or path in catalog.files or _id_of(path, data) in catalog.cards
                (found.left_out if is_taken else found.new).append(path)
    return found


def _limit(path: PurePosixPath) -> int:
    suffix = path.suffix.lower()
    return MAX_FILE_BYTES if suffix in MARKDOWN_TYPES else photos.MAX_BYTES if suffix in IMAGE_TYPES else -1


def _is_readable(export: ZipFile, path: PurePosixPath) -> bool:
    is_plain = all(not part.startswith(".") and len(part.encode()) <= _MAX_NAME_BYTES for part in path.parts)
    is_small = export.getinfo(CARDS + str(path)).file_size <= _limit(path)
    return is_plain and is_small and not path.is_absolute() and len(path.parts) <= _MAX_DEPTH


def _is_blocked(file: Path) -> bool:
    return file.exists() or file.is_symlink() or any(parent.is_file() for parent in file.parents)


def _read(export: ZipFile, path: PurePosixPath) -> bytes:
    return read_entry(export, CARDS + str(path), _limit(path))


def _id_of(path: PurePosixPath, data: bytes) -> str | None:
    """A broken card is brought in as it is, and the Cards page lists it."""
    with suppress(FormatError):
        if path.suffix.lower() in MARKDOWN_TYPES and isinstance(source := read_source(path, data), Card):
            return source.id
    return None


@contextmanager
def adding(export: ZipFile, paths: list[PurePosixPath], own_cards: Path) -> Iterator[None]:
    """The files are taken away again if the block fails."""
    written = []
    try:
        for path in paths:
            file = own_cards / path
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("xb") as stream:
                written.append(file)
                stream.write(_read(export, path))
        yield
    except BaseException:
        for file in written:
            file.unlink()
        raise
