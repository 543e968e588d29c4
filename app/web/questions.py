"""The Practice page and the question bank."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, Form, Query, Response

from app.decks.render import path_of
from app.practice import mock, questions
from app.practice.desk import Desk
from app.web.forms import ClientId, Paged, PageNumber, Ticks
from app.web.look import gate
from app.web.visit import Here

router = APIRouter()


@dataclass(frozen=True)
class Filters:
    card: str = ""
    level: Annotated[str, Query(pattern=r"^[1-4]*$")] = ""  # "12" is levels 1 and 2
    last: Literal["", "untried", "partial", "full"] = ""

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    def apply(self, desk: Desk) -> list[questions.Listed]:
        return questions.bank(desk, self.card, map(int, self.level), self.last)


Filtered = Annotated[Filters, Depends()]


@router.get("/practice")
def practice(visit: Here) -> Response:
    return visit.render("practice.html", mocks=mock.latest(visit.desk, 5), lengths=mock.LENGTHS)


@router.get("/questions")
def bank(
    visit: Here,
    filters: Filtered,
    page: PageNumber = 1,
) -> Response:
    found = Paged(filters.apply(visit.desk), page)
    return visit.render("questions/bank.html", found=found, filters=filters)


@router.get("/cards/{card_id}/questions/{question_id}")
def question_page(visit: Here, card_id: str, question_id: str, filters: Filtered) -> Response:
    card = visit.desk.card(card_id)
    question = questions.find(card, question_id)
    return gate(visit, card.id) or visit.render(
        "questions/question.html", card=card, question=question, filters=filters
    )


@router.post("/cards/{card_id}/questions/{question_id}")
def tick(
    visit: Here,
    card_id: str,
    question_id: str,
    id: Annotated[ClientId, Form()],
    said: Ticks,
    filters: Filtered,
) -> Response:
    """Goes on to the next question of the list that this one was opened from."""
    desk, owner = visit.desk, visit.desk.card(card_id)
    question = questions.find(owner, question_id)
    listed = filters.apply(desk)
    questions.tick(desk, owner, question, said, id)
    place = next((at for at, each in enumerate(listed) if each.question is question), len(listed))
    later = [each for each in listed[place + 1 :] if each.card.id not in desk.unfinished]
    path = f"{path_of(later[0].card)}/questions/{quote(later[0].question.id)}" if later else "/questions"
    return visit.redirect(f"{path}?{filters.query}")
