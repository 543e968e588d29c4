"""Every fault in a file or a folder, for `blankboard check`."""

from dataclasses import replace
from pathlib import Path

from app.decks.findings import Finding, check
from app.decks.library import Folder, Library
from app.decks.model import Card, Fault
from app.paths import BUILT_IN_CARDS

__all__ = ["Finding", "check", "check_path"]


def check_path(path: Path | None, own_cards: Path) -> tuple[list[Fault], int]:
    """Every fault in the files under `path`, or in all that the app reads, and how many cards were checked."""

    def is_wanted(file: Path) -> bool:
        return path is None or file.is_relative_to(path)

    known = [Folder(BUILT_IN_CARDS), Folder(own_cards)]
    is_known = path is None or any(path.is_relative_to(folder.root) for folder in known)
    catalog = Library(known if path is None or is_known else _with_built_in_decks(path)).catalog()
    sources = [source for source in catalog.sources.values() if is_wanted(catalog.files[source.path])]
    # A stray file is worth a mention in a deck, but is an error when it is the very file asked about.
    faults = [
        replace(each, is_error=True) if each.file == path else each for each in catalog.faults if is_wanted(each.file)
    ]
    faults += [Fault(catalog.files[source.path], *finding) for source in sources for finding in check(catalog, source)]
    if path and not sources and not faults:
        faults.append(Fault(path, 1, "There is no card here. Hidden files and folders are not read."))
    return sorted(faults, key=lambda fault: (fault.file, fault.line)), sum(
        isinstance(source, Card) for source in sources
    )


def _with_built_in_decks(path: Path) -> list[Folder]:
    """Read `path` as if it were in the data directory. A copy of a built-in deck stands in for that deck."""
    deck = path if path.is_dir() else path.parent
    deck = deck.parent if deck.name == "pages" else deck
    if path.is_dir() and not any(deck.glob("*.md")):
        folder, names = Folder(path), {child.name for child in path.iterdir()}
    else:
        # A lone file may lie in a home folder, so only its near neighbours are read.
        folder, names = Folder(deck.parent, deck.name, 20 if path.is_dir() else 1), {deck.name}
    return [*(Folder(BUILT_IN_CARDS, each.name) for each in BUILT_IN_CARDS.iterdir() if each.name not in names), folder]
