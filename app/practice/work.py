"""Keeping ink and typed work. It may arrive twice, out of order, or long after Reveal."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from app.practice.desk import Desk
from app.practice.errors import TooLarge
from app.store import attempts, drafts, ink
from app.store.attempt import REPAIRS, Attempt
from app.store.database import Transaction
from app.store.drafts import Text
from app.store.ink import Entry

MAX_INK_BYTES = 5 * 1024 * 1024
MAX_TYPED_BYTES = 100 * 1024
TOO_MUCH_TEXT = "Typed work is limited to 100 KB an attempt. What you typed before that is saved. Shorten it to go on."
# The page goes on taking ink until the reply to Reveal reaches it.
_GRACE_MILLISECONDS = 3000

# `late`: made after Reveal, on a page that had not heard of it, and so kept as corrections. `gone`: so is the attempt.
Receipt = Literal["kept", "late", "gone"]


class Work(NamedTuple):
    ink: list[Entry]
    drafts: list[Text]


def of_attempt(desk: Desk, attempt: Attempt) -> Work:
    with desk.db.read() as tx:
        return Work(ink.of_attempt(tx, desk.learner, attempt.id), drafts.of_attempt(tx, desk.learner, attempt.id))


def add_ink(desk: Desk, id: str, entries: Sequence[Entry]) -> Receipt:
    with desk.db.write() as tx:
        attempt = open_to_work(desk, tx, id)
        if attempt is None:
            return "gone"
        kept = [each.model_copy(update={"layer": "red"}) if _is_late(attempt, each) else each for each in entries]
        ink.add(tx, desk.learner, id, kept)
        if ink.stored_bytes(tx, desk.learner, id) > MAX_INK_BYTES:
            raise TooLarge("Ink is limited to 5 MB an attempt, so the last stroke was not kept. Earlier ink is safe.")
    return "late" if any(_is_late(attempt, each) for each in entries) else "kept"


def save_text(desk: Desk, id: str, draft: Text, replaces: Mapping[str, int]) -> Receipt:
    """`replaces` holds the drafts that this one began from, with their versions. One that has changed since stays."""
    with desk.db.write() as tx:
        attempt = open_to_work(desk, tx, id)
        if attempt is None:
            return "gone"
        if is_late := _is_late(attempt, draft):
            draft, replaces = draft.model_copy(update={"layer": "red"}), {}
        for earlier, at in replaces.items():
            drafts.save(tx, desk.learner, id, Text(id=earlier, layer=draft.layer, at=at, text=""))
        drafts.save(tx, desk.learner, id, draft)
        if sum(len(each.text.encode()) for each in drafts.of_attempt(tx, desk.learner, id)) > MAX_TYPED_BYTES:
            raise TooLarge(TOO_MUCH_TEXT)
    return "late" if is_late else "kept"


def open_to_work(desk: Desk, tx: Transaction, id: str) -> Attempt | None:
    attempt = attempts.get(tx, desk.learner, id)
    return attempt if attempt and attempt.state != "discarded" else None


def _is_late(attempt: Attempt, made: Entry | Text) -> bool:
    # A repair's finish time is when it last showed a step, which may be well before its last stroke.
    if made.layer == "red" or attempt.finished_at is None or attempt.kind in REPAIRS:
        return False
    return made.at > (attempt.finished_at - attempt.started_at).total_seconds() * 1000 + _GRACE_MILLISECONDS
