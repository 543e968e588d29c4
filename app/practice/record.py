"""Keeping the record true: logging an attempt done elsewhere, correcting one and deleting one."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta

from app.practice.attempts import changing, marks_of, new_attempt, see_again
from app.practice.desk import Desk
from app.practice.errors import Refusal
from app.practice.histories import outcome
from app.protocol.rules import Mark, NumberOutcome, in_order
from app.store import attempts
from app.store.attempt import COUNTING, Attempt, Correction, Grade

_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)


def log(desk: Desk, id: str, card_id: str, finished_at: datetime, seconds: int, marks: Collection[Mark]) -> Attempt:
    """The same id twice stores one attempt."""
    card = desk.card(card_id)
    if finished_at > desk.now:
        raise Refusal("That finish time is in the future.")
    if finished_at < _EARLIEST:
        raise Refusal("That finish time is before the year 2000. Check the year.")
    with desk.db.write() as tx:
        if stored := attempts.get(tx, desk.learner, id):
            return stored
        attempt = new_attempt(desk, tx, card, id, "logged", steps=())
        attempt.state, attempt.seconds = "graded", seconds
        attempt.finished_at = finished_at.astimezone(UTC)
        attempt.started_at = attempt.finished_at - timedelta(seconds=seconds)
        attempt.marks = in_order(marks)
        attempts.save(tx, attempt)
    return attempt


def correct(
    desk: Desk,
    id: str,
    seconds: int,
    marks: Collection[Mark],
    grades: Mapping[int, Grade],
    number: NumberOutcome | None,
    known: int | None = None,
) -> Attempt:
    """Replace an attempt's time, marks and grades, and keep what they were. A missed step always leaves its mark.

    `known` is how many corrections the page showed, so that a stale form cannot undo a later one.
    """
    with changing(desk, id) as attempt:
        if attempt.state != "graded":
            raise Refusal("This attempt has not been graded yet.")
        before = attempt.model_copy(deep=True)
        for step in attempt.steps:
            step.grade = grades.get(step.index, step.grade)
        if attempt.number:
            attempt.number.outcome = number or attempt.number.outcome
        attempt.marks, attempt.seconds = list(marks), seconds
        attempt.marks = marks_of(attempt)
        if attempt.kind in COUNTING and attempt.next_step and attempt.is_clean:
            raise Refusal("An attempt is clean only if every step was right. Grade each one, or delete the attempt.")
        if attempt != before:
            if known not in (None, len(attempt.corrections)):
                raise Refusal("This attempt has been corrected on another page. Reload this one first.")
            if attempt.steps != before.steps:
                see_again(desk, attempt)
            missed = [step.name for step in before.misses]
            attempt.corrections.append(
                Correction(at=desk.now, marks=before.marks, seconds=before.seconds, missed=missed)
            )
    return attempt


def delete(desk: Desk, id: str) -> Attempt | None:
    with desk.db.write() as tx:
        if attempt := attempts.get(tx, desk.learner, id):
            # A Reveal by mistake still showed the answer.
            if attempt.kind == "timed" and attempt.state in ("revealed", "discarded"):
                attempts.discard(tx, attempt)
            else:
                attempts.delete(tx, attempt)
    return attempt


def all_graded(desk: Desk) -> list[attempts.Brief]:
    """Every attempt that marks or counts, in order of finish time."""
    with desk.db.read() as tx:
        return [brief for brief in attempts.briefs(tx, desk.learner) if outcome(brief) != "seen"]
