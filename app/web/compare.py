"""Two attempts at a card, side by side."""

from fastapi import APIRouter, Response

from app.practice import attempts
from app.practice.errors import NotFound
from app.web.look import gate
from app.web.visit import Here

router = APIRouter()


@router.get("/cards/{card_id}/compare")
def compare(visit: Here, card_id: str, left: str, right: str) -> Response:
    card = visit.desk.card(card_id)
    tried = attempts.of_card(visit.desk, card.id)
    by_id = {attempt.id: attempt for attempt in tried}
    if not {left, right} <= by_id.keys():
        raise NotFound("This card has no such attempt. It may have been deleted.")
    pair = [by_id[left], by_id[right]]
    return gate(visit, card.id) or visit.render("work/compare.html", card=card, tried=tried, pair=pair)
