"""The list of cards, and one card to read."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.decks.render import path_of
from app.practice import attempts, diagnosis
from app.practice.search import search
from app.web.forms import Paged, PageNumber
from app.web.look import gate
from app.web.visit import Here

router = APIRouter(prefix="/cards")


@router.get("")
def cards(visit: Here, q: Annotated[str, Query(max_length=200)] = "", page: PageNumber = 1) -> Response:
    found = Paged(search(visit.desk, q), page)
    return visit.render("cards/found.html" if visit.is_htmx else "cards/list.html", found=found, query=q.strip())


@router.get("/{card_id}")
def card_page(visit: Here, card_id: str) -> Response:
    card = visit.desk.card(card_id)
    tried = attempts.of_card(visit.desk, card.id)
    return gate(visit, card.id) or visit.render(
        "cards/card.html", card=card, tried=tried, grid=diagnosis.grid(card, tried)
    )


@router.get("/{card_id}/symbols")
def symbols(visit: Here, card_id: str) -> Response:
    card = visit.desk.card(card_id)
    everywhere = [(card.statement, ()), *((step.body, step.symbols) for step in card.steps), (card.check, ())]
    used = dict.fromkeys(each for text, local in everywhere for each in visit.desk.catalog.symbols(card, text, local))
    return gate(visit, card.id, path_of(card)) or visit.render("parts/symbols.html", source=card, symbols=used)


@router.get("/{card_id}/notes")
def notes(visit: Here, card_id: str) -> Response:
    card = visit.desk.card(card_id)
    return gate(visit, card.id, path_of(card)) or visit.render("cards/notes.html", card=card)


@router.get("/{card_id}/grid")
def grid(visit: Here, card_id: str) -> Response:
    card = visit.desk.card(card_id)
    found = diagnosis.grid(card, attempts.of_card(visit.desk, card.id))
    return gate(visit, card.id, path_of(card)) or visit.render("cards/grid.html", card=card, grid=found)
