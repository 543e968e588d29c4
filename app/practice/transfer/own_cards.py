"""Adding an export's card files to the own cards, without replacing a file or contesting an id."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile

from app.decks.catalog import Catalog
from app.decks.ids import is_another_card
from app.decks.library import card_if_any, is_markdown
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
        for name, path in _card_files(export):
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


def contested_ids(export: ZipFile, catalog: Catalog) -> set[str]:
    """The ids that mean one card in the export and another here. Their attempts would be taken for the wrong card's."""
    unrelated, related = set[str](), set[str]()
    for name, path in _card_files(export):
        with suppress(Unfit, TooLarge):
            card = card_if_any(path, read_entry(export, name, size_limit(path))) if is_markdown(path) else None
            # A file that states a built-in card's id never held it.
            if card and (here := catalog.cards.get(card.id)) and catalog.is_own(here):
                (unrelated if is_another_card(card, here) else related).add(card.id)
    return unrelated - related


def _card_files(export: ZipFile) -> Iterator[tuple[str, PurePosixPath]]:
    for name in export.namelist():
        if name.startswith(CARDS) and not name.endswith("/"):
            yield name, PurePosixPath(name.removeprefix(CARDS))


def _add(files: OwnFiles, path: PurePosixPath, data: bytes, ids: set[str]) -> bool:
    if files.read(path) == data:
        return False
    # A broken card is brought in as it is, and the Cards page lists it.
    if is_markdown(path) and (card := card_if_any(path, data)):
        if card.id in ids:
            raise Unfit
        ids.add(card.id)
    files.write(path, data, ABSENT)
    return True
