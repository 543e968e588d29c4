"""Adding an export to a learner's history: all of it or none, and never over anything that they have."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from app.practice.desk import Desk
from app.practice.errors import TooLarge
from app.practice.transfer import own_cards
from app.practice.transfer.staging import stage
from app.store import archive, attempts, learners, mocks, transfer
from app.store.database import Transaction
from app.store.learners import Preferences
from app.store.transfer import Outline

MAX_BYTES = 2048 * archive.MB
TOO_LARGE = "This file is over the limit of 2 GB for an import. Move it with a backup instead."
_MAX_UNPACKED_BYTES = 2 * MAX_BYTES


class History(NamedTuple):
    added: dict[str, int]  # by table
    known: int  # attempts that were here already
    clashing: int  # unfinished attempts at cards that have one here
    contested: list[str]  # ids whose attempts were left out, since they mean another card here
    took_preferences: bool


class Imported(NamedTuple):
    history: History
    cards: own_cards.Cards


def import_file(desk: Desk, file: Path, cards_folder: Path | None) -> Imported:
    """The file's folder takes the scratch database. Card files go to `cards_folder`, and only for the owner."""
    with archive.reading(file, "export") as (export, _):
        if archive.unpacked_size(export) > _MAX_UNPACKED_BYTES:
            raise TooLarge("This export unpacks to over the limit of 4 GB. Move it with a backup instead.")
        # The scratch database, the real one's log and the real one each hold it for a moment.
        archive.require_room(file.parent, 3 * archive.unpacked_size(export))
        with transfer.scratch_database(file, desk.learner) as scratch:
            stage(replace(desk, db=scratch), export)
            contested = own_cards.contested_ids(export, desk.catalog)
            adding_cards = own_cards.adding(export, desk.catalog, cards_folder if desk.is_owner else None)
            with adding_cards as cards, scratch.read() as source, desk.db.write() as target:
                return Imported(_merge(source, target, desk.learner, contested), cards)


def _merge(source: Transaction, target: Transaction, learner: int, contested: set[str]) -> History:
    present, offered = transfer.outlines(target, learner), transfer.outlines(source, learner)
    known = {each.id for each in present}
    busy = {each.card for each in attempts.unfinished(target, learner)}
    added = {name: transfer.copy(source, target, name) for name in ("mock", "result")}

    def fits(attempt: Outline) -> bool:
        mock = mocks.get(target, learner, attempt.mock) if attempt.mock else None
        clashes = attempt.state in ("running", "revealed") and attempt.card in busy
        return not clashes and (mock is None or attempt.card in mock.cards)

    unknown = [each for each in offered if each.id not in known]
    wanted = [each for each in unknown if each.card not in contested]
    new = list(filter(fits, wanted))
    ids = [each.id for each in new]
    transfer.copy(source, target, "revision", "id", {each.revision for each in new})
    added["attempt"] = transfer.copy(source, target, "attempt", "id", ids)
    added |= {name: transfer.copy(source, target, name, "attempt", ids) for name in transfer.WORK}
    for card in {each.card for each in new}:
        attempts.restamp(target, learner, card)
    took_preferences = not present and _take_preferences(source, target, learner)
    held_back = sorted(contested & {each.card for each in unknown})
    return History(added, len(offered) - len(unknown), len(wanted) - len(new), held_back, took_preferences)


def _take_preferences(source: Transaction, target: Transaction, learner: int) -> bool:
    """Someone moving in expects their settings to follow them. Whatever they have already chosen here stays."""
    here, default = learners.preferences(target, learner), Preferences()
    chosen = {name: value for name, value in here if value != getattr(default, name)}
    merged = learners.preferences(source, learner).model_copy(update=chosen)
    learners.save_preferences(target, learner, merged)
    return merged != here
