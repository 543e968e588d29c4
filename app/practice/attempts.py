"""Making, finding and changing an attempt of any kind."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import lru_cache
from pathlib import PurePosixPath

from app.decks.card_file import read_card
from app.decks.model import Card
from app.practice.desk import Desk
from app.practice.errors import NotFound
from app.protocol.rules import Mark, in_order, with_number
from app.store import attempts, revisions
from app.store.attempt import Attempt, Kind, StepGrade
from app.store.database import Transaction

LATE_GRADING = timedelta(hours=1)


def new_attempt(desk: Desk, tx: Transaction, card: Card, id: str, kind: Kind, steps: Iterable[int]) -> Attempt:
    """A running attempt, not yet saved, that will grade the steps with these indexes."""
    return Attempt(
        learner_id=desk.learner,
        id=id,
        card=card.id,
        kind=kind,
        state="running",
        revision=revisions.keep(tx, desk.learner, str(card.path), card.text),
        timezone=desk.zone.key,
        limit_seconds=card.limit_seconds,
        started_at=desk.now,
        steps=[StepGrade(index=at, name=card.steps[at].name, moves=list(card.steps[at].moves)) for at in steps],
    )


def find(desk: Desk, id: str) -> Attempt:
    with desk.db.read() as tx:
        return require(desk, tx, id)


def require(desk: Desk, tx: Transaction, id: str) -> Attempt:
    attempt = attempts.get(tx, desk.learner, id)
    if attempt is None:
        raise NotFound("There is no such attempt. It may have been deleted.")
    return attempt


@contextmanager
def changing(desk: Desk, id: str) -> Iterator[Attempt]:
    """The attempt as it now stands; whatever the block does to it is saved."""
    with desk.db.write() as tx:
        attempt = require(desk, tx, id)
        yield attempt
        attempts.save(tx, attempt)


def card_of(desk: Desk, attempt: Attempt) -> Card:
    """The card as it was when the attempt began."""
    with desk.db.read() as tx:
        return _read_revision(*revisions.get(tx, attempt.learner_id, attempt.revision))


@lru_cache(64)
def _read_revision(path: str, text: str) -> Card:
    return read_card(PurePosixPath(path), text)


def of_card(desk: Desk, card: str) -> list[Attempt]:
    with desk.db.read() as tx:
        return attempts.of_card(tx, desk.learner, card)


def elapsed(desk: Desk, attempt: Attempt) -> float:
    return max((desk.now - attempt.started_at).total_seconds(), 0)


def stop_clock(desk: Desk, attempt: Attempt) -> None:
    """A repair comes here each time that it shows more. Forgetting an earlier time could make an attempt count."""
    if attempt.finished_at:
        attempt.seen_at.append(attempt.finished_at)
    attempt.finished_at, attempt.seconds = desk.now, int(elapsed(desk, attempt))


def is_seen_again(desk: Desk, attempt: Attempt) -> bool:
    """Whether to show its steps now is news. Grading straight after Reveal is part of a timed attempt."""
    if attempt.finished_at is None:
        return False
    gap = desk.now - max([attempt.finished_at, *attempt.seen_at])
    return gap > (LATE_GRADING if attempt.kind == "timed" else timedelta())


def see_again(desk: Desk, attempt: Attempt) -> None:
    """Whoever takes up last night's attempt or repair this morning has seen the answer this morning."""
    if is_seen_again(desk, attempt):
        attempt.seen_at.append(desk.now)


def close(desk: Desk, attempt: Attempt) -> None:
    """Grade an attempt on what it holds so far."""
    if attempt.state == "running":
        stop_clock(desk, attempt)
    see_again(desk, attempt)
    attempt.state, attempt.graded_at = "graded", desk.now
    attempt.marks = marks_of(attempt)


def marks_of(attempt: Attempt) -> list[Mark]:
    """The marks that an attempt's looks, steps and number add up to."""
    marks = in_order([*attempt.marks, *(step.grade for step in attempt.steps)])
    number = attempt.number.outcome if attempt.number else None
    return with_number(marks, number, attempt.seconds, attempt.limit_seconds)
