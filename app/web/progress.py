"""The mastery checklist, and the diagnosis under it."""

from collections import Counter

from fastapi import APIRouter, Response

from app.practice import diagnosis
from app.web.forms import Paged, PageNumber
from app.web.visit import Here

router = APIRouter()


@router.get("/progress")
def progress(visit: Here, page: PageNumber = 1) -> Response:
    desk = visit.desk
    # A deck that is off keeps its standings, so it is listed once it has any.
    decks = {card.deck for card in (*desk.cards_on, *desk.catalog.existing(desk.histories))}
    cards = [card for card in desk.catalog.cards.values() if card.deck in decks]
    return visit.render(
        "progress/page.html",
        found=Paged(cards, page),
        states=Counter((card.deck, desk.history(card.id).standing.state) for card in cards),
        gone=[id for id, history in desk.histories.items() if history.days and id not in desk.catalog.cards],
        diagnosis=diagnosis.diagnose(desk),
        enough=diagnosis.ENOUGH_ATTEMPTS,
    )
