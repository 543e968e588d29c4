"""Grading an attempt's steps, and the stages after them that are recorded but never mark."""

from collections.abc import Iterable

from app.decks.model import Card, Step
from app.practice.attempts import LATE_GRADING, card_of, changing, find, see_again
from app.practice.desk import Desk
from app.practice.errors import NotFound, Refusal, TooLarge
from app.practice.numbers import close_if_complete
from app.store import attempts
from app.store.attempt import Attempt, Grade, Recall, Spoken

MAX_NOTE = 2000


def shown_step(desk: Desk, attempt: Attempt, index: int) -> tuple[Card, Step]:
    card = card_of(desk, attempt)
    is_revealed = attempt.state in ("revealed", "graded")
    if not 0 <= index < (len(card.steps) if is_revealed else attempt.shown):
        raise NotFound("That step has not been shown.")
    return card, card.steps[index]


def grade(desk: Desk, id: str, index: int, given: Grade, was: Grade | None = None) -> Attempt:
    """`was` is the grade that the page showed, so that a stale tab cannot overwrite a miss. A miss always gets in."""
    with changing(desk, id) as attempt:
        overturns = given != "right" and any(step.index == index and step.grade == "right" for step in attempt.steps)
        if overturns and attempt.state == "graded":
            raise Refusal("This attempt was finished on another page, with this step right. Reload, then regrade it.")
        in_guided_pass = attempt.kind == "guided" and attempt.state == "running" and index < attempt.shown
        if attempt.state == "revealed" or in_guided_pass:
            for step in attempt.steps:
                if step.index == index and (step.grade == was or overturns):
                    step.grade = given
            attempt.graded_at = desk.now
            see_again(desk, attempt)
            close_if_complete(desk, attempt)
    return attempt


def recall(desk: Desk, id: str, moves: Iterable[str], slip: str) -> Attempt:
    """Only the first pick is kept, since any later one comes after the answer."""
    with changing(desk, id) as attempt:
        _require_graded(attempt)
        if attempt.recall is None:
            attempt.recall = Recall(moves=sorted(set(moves)), slip=_short(slip))
            _extend_grading(desk, attempt)
    return attempt


def judge_slip(desk: Desk, id: str, *, named: bool) -> Attempt:
    with changing(desk, id) as attempt:
        if attempt.recall:
            attempt.recall.named_slip = named
    return attempt


def tick_spoken(desk: Desk, id: str, said: Iterable[int]) -> Attempt:
    asked = card_of(desk, find(desk, id)).asked
    with changing(desk, id) as attempt:
        _require_graded(attempt)
        if asked and attempt.spoken is None:
            attempt.spoken = Spoken(said=among(said, len(asked.points)), out_of=len(asked.points))
            _extend_grading(desk, attempt)
    return attempt


def among(ticked: Iterable[int], count: int) -> list[int]:
    return sorted(set(ticked) & set(range(count)))


def write_note(desk: Desk, id: str, note: str) -> Attempt:
    with changing(desk, id) as attempt:
        attempt.note = _short(note)
    return attempt


def last_note(desk: Desk, card: str) -> str:
    """The latest note that an earlier attempt at the card left."""
    with desk.db.read() as tx:
        return attempts.last_note(tx, desk.learner, card)


def _extend_grading(desk: Desk, attempt: Attempt) -> None:
    """These stages are part of the learner's grading time, unless they are taken up much later."""
    if attempt.finished_at and desk.now - attempt.finished_at <= LATE_GRADING:
        attempt.graded_at = desk.now


def _require_graded(attempt: Attempt) -> None:
    if attempt.state != "graded":
        raise Refusal("Finish the steps and the number first.")


def _short(text: str) -> str:
    if len(text) > MAX_NOTE:
        raise TooLarge(f"That is over the limit of {MAX_NOTE:,} characters.")
    return text.strip()
