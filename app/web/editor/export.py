"""A deck as a file for Anki."""

from urllib.parse import quote

from fastapi import APIRouter, Response

from app.decks import anki
from app.decks.render import path_of
from app.practice.errors import NotFound
from app.web.look import gate
from app.web.visit import Here

router = APIRouter()


@router.get("/anki/{deck_id}")
def for_anki(visit: Here, deck_id: str) -> Response:
    catalog = visit.desk.catalog
    if deck_id not in catalog.decks:
        raise NotFound("There is no such deck.")
    deck = catalog.decks[deck_id]
    disposition = f"attachment; filename*=utf-8''blankboard-{quote(deck_id, safe='')}.txt"
    return gate(visit, back_to=path_of(deck)) or Response(
        anki.export(catalog, deck), media_type="text/plain", headers={"Content-Disposition": disposition}
    )
