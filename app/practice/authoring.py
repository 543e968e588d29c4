"""Writing cards in the browser. The file is the only copy; nothing here writes to the database."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from app.decks.card_file import slug
from app.decks.catalog import Catalog
from app.decks.check import Finding, check
from app.decks.ids import id_line, id_taken, is_another_card, states_id, with_id
from app.decks.library import card_if_any, decode, is_markdown, read_source
from app.decks.model import LOOSE_DECK, Card, Source
from app.decks.outline import FormatError
from app.decks.own_files import ABSENT, Changed, OwnFiles, Unfit, version_of
from app.practice.attempts import card_of
from app.practice.desk import Desk
from app.store import attempts
from app.store.attempt import Attempt

_NAME_LENGTH = 48
_UNNAMED = "new card.md"


@dataclass(frozen=True)
class Reading:
    source: Source | None  # None when a fault stops the text from being read at all
    findings: list[Finding]


class Saved(NamedTuple):
    path: PurePosixPath
    text: str


class Uploaded(NamedTuple):
    path: PurePosixPath
    outcome: Literal["added", "replaced", "same", "exists", "refused"]
    reason: str = ""


class LosesHistory(Exception):
    """The text would take the card away from the id that its attempts belong to."""

    def __init__(self, old_id: str, new_id: str) -> None:
        super().__init__()
        self.old_id, self.new_id = old_id, new_id


def folder_for(catalog: Catalog, typed: str) -> PurePosixPath:
    """The folder that a deck's title or name stands for. Any other words name a new deck."""
    name, is_pages = re.subn(r"/\s*pages/?$", "", typed.strip())
    known = {deck.title.casefold(): id for id, deck in catalog.decks.items()} | {"my cards": LOOSE_DECK, "": LOOSE_DECK}
    deck = name if name in catalog.decks else known.get(name.casefold()) or _file_name(name)
    return PurePosixPath("" if deck == LOOSE_DECK else deck, "pages" * is_pages)


def unsaved_path(folder: PurePosixPath) -> PurePosixPath:
    """Where a new card's links are followed from, until it has a name."""
    return folder / _UNNAMED


def read(catalog: Catalog, path: PurePosixPath, text: str) -> Reading:
    try:
        source = read_source(path, text.encode())
    except FormatError as error:
        return Reading(None, [(error.line, str(error))])
    findings = check(catalog, source)
    if isinstance(source, Card) and (holder := catalog.cards.get(source.id)) and holder.path != path:
        findings.insert(0, (id_line(text), id_taken(source.id, holder.path)))
    return Reading(source, findings)


def card_in(catalog: Catalog, path: PurePosixPath, text: str) -> list[str]:
    """The ids of the cards that this file could give away, even while it is broken."""
    card = card_if_any(path, text.encode())
    return [id for id in {catalog.held_ids.get(path), card and card.id} if id]


def save(desk: Desk, files: OwnFiles, path: PurePosixPath, text: str, seen: str, *, may_change_id: bool) -> Saved:
    """Raises Changed, LosesHistory or Unfit. A text with faults is saved all the same."""
    if not may_change_id and (card := card_if_any(path, text.encode())) and (old_id := _id_left_behind(desk, card)):
        raise LosesHistory(old_id, card.id)
    files.write(path, text.encode(), seen)
    return Saved(path, text)


def create(desk: Desk, files: OwnFiles, folder: PurePosixPath, text: str) -> Saved:
    """Name a new file after its card, and write the id into it so that a rename keeps its history."""
    card = card_if_any(unsaved_path(folder), text.encode())
    title = re.search(r"^# (.*)", text, re.MULTILINE)
    wanted = card.id if card and states_id(text) else card.title if card else title[1] if title else ""
    for name in _names(_file_name(wanted)):
        saved = Saved(folder / f"{name}.md", text if states_id(text) else with_id(text, name))
        version = files.version(saved.path)
        is_free = version == ABSENT and saved.path not in desk.catalog.files
        is_free = is_free and (states_id(text) or not _is_in_use(desk, name))
        # The second case is a repeated request.
        if is_free or version == version_of(saved.text.encode()):
            files.write(saved.path, saved.text.encode(), ABSENT)
            break
    return saved


def _is_in_use(desk: Desk, id: str) -> bool:
    """A new card must not inherit the history of one that has been removed."""
    return id in desk.catalog.cards or _last_attempt(desk, id) is not None


def copy_id(desk: Desk, card: Card) -> str:
    return next(name for name in _names(f"{card.id[:_NAME_LENGTH]}-copy") if not _is_in_use(desk, name))


def _last_attempt(desk: Desk, id: str) -> Attempt | None:
    with desk.db.read() as tx:
        return attempts.latest_by_anyone(tx, id)


def _id_left_behind(desk: Desk, card: Card) -> str | None:
    """The id that the card's file had until now, if that differs and has attempts."""
    old_id = desk.catalog.held_ids.get(card.path)
    return old_id if old_id and old_id != card.id and _last_attempt(desk, old_id) else None


def restore_id(desk: Desk, files: OwnFiles, card: Card) -> None:
    """Give a renamed file the id that its old name gave it."""
    if former := desk.catalog.former_ids.get(card.id):
        data = files.read(card.path) or b""
        if decode(data) != card.text:
            raise Changed
        files.write(card.path, with_id(card.text, former).encode(), version_of(data))


def upload(desk: Desk, files: OwnFiles, folder: PurePosixPath, name: str, data: bytes, *, replace: bool) -> Uploaded:
    path = folder / re.split(r"[/\\]", name)[-1]
    try:
        if is_markdown(path):
            decode(data)
        old = files.version(path)
        if old == version_of(data):
            return Uploaded(path, "same")
        if is_markdown(path) and (replace or old == ABSENT) and (card := card_if_any(path, data)):
            _require_own_history(desk, card)
        files.write(path, data, old if replace else ABSENT)
    except Changed:
        return Uploaded(path, "exists")
    except (Unfit, FormatError) as error:
        return Uploaded(path, "refused", str(error))
    except OSError as error:
        return Uploaded(path, "refused", f"The server could not write it: {error.strerror}.")
    return Uploaded(path, "replaced" if old else "added")


def _require_own_history(desk: Desk, card: Card) -> None:
    if old_id := _id_left_behind(desk, card):
        raise Unfit(f"It would leave behind the attempts at “{old_id}”. Give it that id, or change it in the editor.")
    # Names such as 01.md recur, so an id that comes from one says little.
    attempt = None if states_id(card.text) else _last_attempt(desk, card.id)
    if attempt and is_another_card(card, past := card_of(desk, attempt)):
        raise Unfit(
            f"It would take the history of “{past.title}”. Rename it, or state “id: {card.id}” if you mean it to."
        )


def _file_name(words: str) -> str:
    name = slug(re.sub(r"['’]", "", words))[:_NAME_LENGTH].rstrip("-")
    # These two names have a meaning of their own in a cards folder.
    return f"my-{name}" if name in ("deck", "pages") else name


def _names(first: str) -> Iterator[str]:
    yield first
    yield from (f"{first}-{number}" for number in count(2))
