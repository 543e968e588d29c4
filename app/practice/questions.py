"""The question bank, and the formula sheet's cover mode: say it aloud, then tick what was said."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from app.decks.model import Card, Page, Question
from app.practice.desk import Desk
from app.practice.drill import at_stake
from app.practice.errors import NotFound
from app.practice.grading import among
from app.store import results
from app.store.results import Result

Last = Literal["untried", "partial", "full"]

# The first cards of a deck are enough for levels 1 and 2; levels 3 and 4 wait for all of them.
_FOUNDATION_CARDS = 5


class Listed(NamedTuple):
    card: Card
    question: Question
    result: Result | None

    @property
    def last(self) -> Last:
        return "untried" if self.result is None else "full" if self.result.is_full else "partial"


def bank(desk: Desk, card: str = "", levels: Iterable[int] = (), last: str = "") -> list[Listed]:
    """One card's questions, or those of every deck that is on."""
    pairs = desk.catalog.questions_for(card) if card else [(c, q) for c in desk.cards_on for q in c.questions]
    with desk.db.read() as tx:
        latest = results.last_of_each(tx, desk.learner, "question")
    wanted, spoilers = set(levels), {attempt.card for attempt in at_stake(desk)}
    listed = (Listed(c, q, latest.get((c.id, q.id))) for c, q in pairs if c.id not in spoilers)
    listed = (each for each in listed if not wanted or each.question.level in wanted)
    return [each for each in listed if last in ("", each.last)]


def find(card: Card, id: str) -> Question:
    for question in card.questions:
        if question.id == id:
            return question
    raise NotFound("This card has no such question.")


def tick(desk: Desk, card: Card, question: Question, said: Iterable[int], result_id: str) -> None:
    count = len(question.points)
    _save(desk, result_id, "question", card.id, question.id, len(among(said, count)), count)


def suggested_levels(desk: Desk) -> tuple[int, ...]:
    """The levels that the cards tried so far have prepared for, while any of their questions is untried."""
    first_deck = [card for card in desk.cards_on if card.deck == desk.cards_on[0].deck]
    tried = [bool(desk.history(card.id).days) for card in first_deck]
    for levels, is_ready in [((3, 4), tried and tried[-1]), ((1, 2), tried and all(tried[:_FOUNDATION_CARDS]))]:
        if is_ready and bank(desk, levels=levels, last="untried"):
            return levels
    return ()


def tick_block(desk: Desk, sheet: Page, block: str, result_id: str, *, knew: bool) -> None:
    _save(desk, result_id, "block", str(sheet.path), block, int(knew), 1)


def blocks_known(desk: Desk, sheet: Page) -> dict[str, bool]:
    with desk.db.read() as tx:
        latest = results.last_of_each(tx, desk.learner, "block")
    return {block: result.is_full for (owner, block), result in latest.items() if owner == str(sheet.path)}


def _save(desk: Desk, id: str, kind: results.Kind, owner: str, item: str, score: int, out_of: int) -> None:
    result = Result(
        learner_id=desk.learner, id=id, kind=kind, owner=owner, item=item, at=desk.now, score=score, out_of=out_of
    )
    with desk.db.write() as tx:
        results.save(tx, result)
