"""Problems worked on their own. They never mark or count."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from random import Random

from app.answers.draws import draw, fill
from app.answers.expression import Unreadable
from app.answers.marking import Verdict, mark, solution_tex
from app.answers.recipe import RecipeError
from app.decks.model import Card, Problem
from app.practice.desk import Desk
from app.practice.errors import NotFound, Refusal
from app.store import results
from app.store.attempt import Number
from app.store.results import Result

ROUND_SIZE = 5


@dataclass(frozen=True)
class Drawn:
    """A problem with its numbers in."""

    card: Card
    problem: Problem
    values: dict[str, float]
    seed: int = 0

    @property
    def answers_tex(self) -> list[str]:
        return solution_tex(self.problem.recipe, self.values)

    def verdict(self, typed: Sequence[str]) -> Verdict:
        return mark(self.problem.recipe, self.values, typed)

    def filled(self, text: str) -> str:
        try:
            return fill(text, self.problem.recipe, self.values)
        except Unreadable:
            return text  # `check` reports it


def asked_in(card: Card, number: Number) -> Drawn:
    return Drawn(card, card.problems[number.problem], number.values)


def drawn(card: Card, problem_id: str, seed: int) -> Drawn:
    if problem_id not in card.problems:
        raise NotFound("This card no longer has that problem.")
    problem = card.problems[problem_id]
    try:
        return Drawn(card, problem, draw(problem.recipe, seed), seed)
    except RecipeError as error:
        raise Refusal(f"“{problem.name}” cannot be drawn: {error}") from None


def all_drawn(wanted: Sequence[tuple[Card, str]], seed: int) -> list[Drawn]:
    found = []
    for card, problem_id in wanted:
        try:
            found.append(drawn(card, problem_id, seed))
        except Refusal:
            continue  # the Cards page lists it among the faults
    return found


def mixed_round(desk: Desk, seed: int) -> list[Drawn]:
    """One problem each from a few of the cards seen so far, on fresh numbers where the card has any."""
    chance = Random(seed)
    seen = [card for card in desk.cards_on if desk.history(card.id).days and card.id not in desk.unfinished]
    seen = [card for card in seen if card.written_problems]
    wanted = []
    for card in chance.sample(seen, min(len(seen), ROUND_SIZE)):
        fresh = [id for id, problem in card.problems.items() if problem.recipe.kind != "fixed"]
        if card.problems:
            wanted.append((card, chance.choice(fresh or list(card.problems))))
    return all_drawn(wanted, seed)


def check(desk: Desk, asked: Drawn, typed: list[str]) -> Verdict:
    verdict = asked.verdict(typed)
    if verdict.outcome != "unreadable":
        with desk.db.write() as tx:
            results.save(tx, result_of(desk, asked.card, asked.problem.id, str(asked.seed), typed, verdict))
    return verdict


def result_of(desk: Desk, card: Card, problem: str, occasion: str, typed: list[str], verdict: Verdict) -> Result:
    return Result(
        learner_id=desk.learner,
        id=sha256(repr((card.id, problem, occasion, typed)).encode()).hexdigest()[:32],
        kind="problem",
        owner=card.id,
        item=problem,
        at=desk.now,
        score=int(verdict.outcome == "right"),
        out_of=1,
        slip=verdict.slip,
    )
