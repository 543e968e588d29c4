"""Adding an export's card files to the own cards, without replacing a file or contesting an id."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile

from app.decks.catalog import Catalog
from app.decks.library import MARKDOWN_TYPES, read_source
from app.decks.model import Card
from app.decks.outline import FormatError
from app.decks.own_files import ABSENT, Changed, OwnFiles, Unfit, size_limit
from app.practice.errors import TooLarge
from app.practice.transfer.staging import read_entry
from app.store.archive import CARDS


class Cards(NamedTuple):
    """A file that is here already, byte for byte, is in neither list."""

    new: list[PurePosixPath]
    left_out: list[PurePosixPath]


@contextmanager
def adding(export: ZipFile, catalog: Catalog, folder: Path | None) -> Iterator[Cards]:
    """The files are taken away again if the block fails. With no folder, none is added."""
    cards = Cards([], [])
    if folder is None:
        yield cards
        return
    files, ids = OwnFiles(folder), set(catalog.cards)
    try:
        for name in export.namelist():
            if name.startswith(CARDS) and not name.endswith("/"):
                path = PurePosixPath(name.removeprefix(CARDS))
                try:
                    if _add(files, path, read_entry(export, name, size_limit(path)), ids):
                        cards.new.append(path)
                except (Unfit, Changed, TooLarge, FileExistsError, NotADirectoryError, IsADirectoryError):
                    cards.left_out.append(path)
        yield cards
    except BaseException:
        for path in cards.new:
            files.remove(path)
        raise


def _add(files: OwnFiles, path: PurePosixPath, data: bytes, ids: set[str]) -> bool:
    if files.read(path) == data:
        return False
    # A broken card is brought in as it is, and the Cards page lists it.
    with suppress(FormatError):
        if path.suffix.lower() in MARKDOWN_TYPES and isinstance(card := read_source(path, data), Card):
            if card.id in ids:
                raise Unfit
            ids.add(card.id)
    files.write(path, data, ABSENT)
    return True
