"""The number that an attempt asks for after its steps."""

from random import Random

from app.answers.draws import answers, draw
from app.answers.marking import Verdict
from app.answers.recipe import RecipeError
from app.decks.model import Card
from app.practice import problems
from app.practice.attempts import card_of, changing, close, find, require
from app.practice.desk import Desk
from app.store import attempts, results
from app.store.attempt import Attempt, Number

TRIES = 2


def choose(card: Card, seed: str, *, fixed: bool) -> Number | None:
    """The card's first fixed problem, or a fresh one; whichever it has, if it lacks the other."""
    chance = Random(seed)
    known = [problem for problem in card.problems.values() if problem.recipe.kind == "fixed"]
    fresh = [problem for problem in card.problems.values() if problem.recipe.kind == "fresh"]
    chance.shuffle(fresh)
    for problem in known + fresh if fixed else fresh + known:
        try:
            values = draw(problem.recipe, chance.getrandbits(32))
        except RecipeError:
            continue  # `check` reports it; an author's mistake must not stop a drill
        return Number(problem=problem.id, values=values, answers=answers(problem.recipe, values))
    return None


def answer(desk: Desk, id: str, typed: list[str]) -> tuple[Attempt, Verdict | None]:
    """Mark one try. An unreadable answer costs nothing, and neither does sending the same one again."""
    card = card_of(desk, find(desk, id))
    with desk.db.write() as tx:
        attempt = require(desk, tx, id)
        number, in_mock = attempt.number, attempt.kind == "mock"
        if not number or number.outcome or attempt.state != "revealed" or (attempt.next_step and not in_mock):
            return attempt, None
        verdict = problems.asked_in(card, number).verdict(typed)
        if verdict.outcome != "unreadable" and typed not in number.tries:
            number.tries.append(typed)
            results.save(tx, problems.result_of(desk, card, number.problem, id, typed, verdict))
            if verdict.outcome == "right" or in_mock or len(number.tries) == TRIES:
                number.outcome = verdict.outcome
                close_if_complete(desk, attempt)
            attempts.save(tx, attempt)
    return attempt, verdict


def skip(desk: Desk, id: str) -> Attempt:
    with changing(desk, id) as attempt:
        if attempt.state == "revealed":
            forgo(desk, attempt)
    return attempt


def forgo(desk: Desk, attempt: Attempt) -> None:
    if attempt.number and attempt.owes_number:
        attempt.number.outcome = "wrong" if attempt.number.tries else "skipped"
        close_if_complete(desk, attempt)


def close_if_complete(desk: Desk, attempt: Attempt) -> None:
    if not attempt.next_step and not attempt.owes_number:
        close(desk, attempt)
