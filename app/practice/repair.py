"""Guided passes and step retries. Neither marks nor counts, but both show the answer."""

from app.practice.attempts import changing, new_attempt, stop_clock
from app.practice.desk import Desk
from app.practice.drill import make_room
from app.practice.errors import Refusal
from app.store import attempts
from app.store.attempt import Attempt, Kind


def start_guided(desk: Desk, card_id: str, new_id: str) -> Attempt:
    return _start(desk, card_id, new_id, "guided", 0)


def start_retry(desk: Desk, card_id: str, new_id: str, step_name: str, index: int) -> Attempt:
    """Retry from a step, which is found by its name first: the card may have been edited since the miss."""
    names = [step.name for step in desk.card(card_id).steps]
    if names[index : index + 1] != [step_name]:
        if step_name not in names:
            raise Refusal("The card has been edited, and no longer has that step. Try a guided pass.")
        index = names.index(step_name)
    return _start(desk, card_id, new_id, "retry", index)


def _start(desk: Desk, card_id: str, new_id: str, kind: Kind, first: int) -> Attempt:
    card = desk.card(card_id)
    with desk.db.write() as tx:
        for open_one in attempts.unfinished(tx, desk.learner):
            if (open_one.card, open_one.kind, open_one.steps[0].index) == (card.id, kind, first):
                return open_one
        if under_way := make_room(desk, tx, card):
            return under_way
        attempt = new_attempt(desk, tx, card, new_id, kind, range(first, len(card.steps)))
        attempt.shown, attempt.finished_at = first, desk.now if first else None
        attempts.save(tx, attempt)
    return attempt


def show_step(desk: Desk, id: str, index: int) -> Attempt:
    """In a guided pass, show the step that the learner has just predicted."""
    with changing(desk, id) as attempt:
        if attempt.kind == "guided" and attempt.state == "running" and index == attempt.shown < len(attempt.steps):
            attempt.shown += 1
            stop_clock(desk, attempt)
    return attempt
