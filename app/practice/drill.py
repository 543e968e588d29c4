"""An attempt from Start to Reveal. A repeated request changes nothing."""

from collections.abc import Iterable
from datetime import timedelta

from app.decks.model import Card
from app.practice import numbers
from app.practice.attempts import (
    changing,
    close,
    elapsed,
    is_seen_again,
    marks_of,
    new_attempt,
    require,
    see_again,
    stop_clock,
)
from app.practice.desk import Desk
from app.store import attempts, drafts, ink
from app.store.attempt import REPAIRS, Attempt
from app.store.database import Transaction

_ABANDONED_AFTER = timedelta(hours=1)


def start(desk: Desk, card_id: str, new_id: str) -> Attempt:
    """Start a card, or return the attempt that it already has under way. The id also seeds the number."""
    card = desk.card(card_id)
    with desk.db.write() as tx:
        if under_way := make_room(desk, tx, card):
            return under_way
        attempt = new_attempt(desk, tx, card, new_id, "timed", range(len(card.steps)))
        is_first = not attempts.has_met_a_number(tx, desk.learner, card.id)
        attempt.number = numbers.choose(card, new_id, fixed=is_first)
        attempts.save(tx, attempt)
    return attempt


def make_room(desk: Desk, tx: Transaction, card: Card) -> Attempt | None:
    """End the card's open repair, unless that would lose work. An attempt that stays is returned."""
    for attempt in attempts.unfinished(tx, desk.learner):
        if attempt.card == card.id:
            if attempt.kind not in REPAIRS or _would_lose_work(tx, attempt):
                return attempt
            _leave(desk, tx, attempt)
    return None


def _would_lose_work(tx: Transaction, repair: Attempt) -> bool:
    """A repair that has shown nothing is discarded when it ends, which only the learner may do to their work."""
    key = tx, repair.learner_id, repair.id
    return not repair.finished_at and bool(ink.stored_bytes(*key) or drafts.of_attempt(*key))


def hint(desk: Desk, id: str, index: int) -> Attempt:
    """Show the step at `index`, if it is the next one."""
    with changing(desk, id) as attempt:
        if attempt.kind == "timed" and attempt.state == "running" and index == attempt.shown < len(attempt.steps):
            attempt.shown += 1
            attempt.marks = ["looked"]
    return attempt


def reveal(desk: Desk, id: str) -> Attempt:
    with changing(desk, id) as attempt:
        if attempt.state == "running" and attempt.kind != "guided":
            stop_clock(desk, attempt)
            attempt.state = "revealed"
    return attempt


def resume(desk: Desk, attempt: Attempt) -> None:
    """Record that an unfinished attempt's page is on view, with whatever steps it has shown."""
    if attempt.is_unfinished and is_seen_again(desk, attempt):
        with changing(desk, attempt.id) as stored:
            see_again(desk, stored)


def give_up(desk: Desk, id: str) -> Attempt:
    with desk.db.write() as tx:
        attempt = require(desk, tx, id)
        # Once revealed, a timed attempt has to be graded or deleted.
        if attempt.state == "running" or (attempt.state == "revealed" and attempt.kind != "timed"):
            _leave(desk, tx, attempt)
    return attempt


def _leave(desk: Desk, tx: Transaction, attempt: Attempt) -> None:
    """An attempt that has shown nothing is discarded. Any other is graded on what it holds."""
    if attempt.finished_at:
        # Leaving shows nothing more, so the times at which it last did are kept.
        attempt.state, attempt.marks = "graded", marks_of(attempt)
    elif attempt.marks:
        numbers.forgo(desk, attempt)
        close(desk, attempt)
    else:
        attempts.discard(tx, attempt)
        return
    attempts.save(tx, attempt)


def seems_abandoned(desk: Desk, attempt: Attempt) -> bool:
    return attempt.state == "running" and elapsed(desk, attempt) > _ABANDONED_AFTER.total_seconds()


def at_stake(desk: Desk, card: str | None = None) -> list[Attempt]:
    """The attempts that reading this card would spoil; with no card, those that a formula sheet would."""
    return [
        attempt
        for attempt in desk.unfinished.values()
        if attempt.kind not in REPAIRS
        and card in (None, attempt.card)
        and "looked" not in attempt.marks
        and (attempt.state == "running" or (card is not None and attempt.owes_number))
    ]


def look(desk: Desk, ids: Iterable[str]) -> None:
    """Record that the learner chose to read on."""
    with desk.db.write() as tx:
        for id in ids:
            attempt = require(desk, tx, id)
            if attempt.state == "running":
                attempt.marks = ["looked"]
            elif attempt.state == "revealed":
                numbers.forgo(desk, attempt)
            attempts.save(tx, attempt)
