"""Problems worked on their own: a card's, and a mixed round."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from app.answers.expression import Unreadable
from app.answers.marking import reading
from app.decks.render import path_of
from app.practice import problems
from app.practice.problems import Drawn
from app.web.forms import Typed, new_seed
from app.web.look import gate
from app.web.visit import Here, Visit

router = APIRouter()
Seed = Annotated[int, Form(ge=0, lt=2**32)]


@router.get("/problems")
def mixed_round(visit: Here) -> Response:
    return visit.render("problems/page.html", card=None, drawn=problems.mixed_round(visit.desk, new_seed()))


@router.get("/cards/{card_id}/problems")
def card_problems(visit: Here, card_id: str) -> Response:
    card = visit.desk.card(card_id)
    drawn = problems.all_drawn([(card, id) for id in card.problems], new_seed())
    return gate(visit, card.id) or visit.render("problems/page.html", card=card, drawn=drawn)


@router.post("/cards/{card_id}/problems/{problem_id}/check")
def check(visit: Here, card_id: str, problem_id: str, seed: Seed, typed: Typed) -> Response:
    asked = problems.drawn(visit.desk.card(card_id), problem_id, seed)
    return _gate(visit, asked) or visit.render(
        "problems/checked.html", asked=asked, verdict=problems.check(visit.desk, asked, typed)
    )


@router.post("/cards/{card_id}/problems/{problem_id}/solution")
def solution(visit: Here, card_id: str, problem_id: str, seed: Seed) -> Response:
    asked = problems.drawn(visit.desk.card(card_id), problem_id, seed)
    return _gate(visit, asked) or visit.render("problems/checked.html", asked=asked, verdict=None)


@router.get("/cards/{card_id}/problems/{problem_id}")
def redraw(visit: Here, card_id: str, problem_id: str) -> Response:
    asked = problems.drawn(visit.desk.card(card_id), problem_id, new_seed())
    return _gate(visit, asked) or visit.render("problems/problem.html", asked=asked, is_redrawn=True)


@router.get("/cards/{card_id}/problems/{problem_id}/reading")
def preview(visit: Here, card_id: str, problem_id: str, typed: str = "") -> Response:
    """A formula as it is being read, while it is typed."""
    recipe = problems.drawn(visit.desk.card(card_id), problem_id, 0).problem.recipe
    try:
        return visit.render("problems/reading.html", tex=reading(recipe, typed), fault="")
    except Unreadable as error:
        return visit.render("problems/reading.html", tex="", fault=str(error) if typed.strip() else "")


def _gate(visit: Visit, asked: Drawn) -> Response | None:
    return gate(visit, asked.card.id, back_to=f"{path_of(asked.card)}/problems")
