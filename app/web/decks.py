"""A deck's own page, its reference pages and its images."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import FileResponse

from app.decks.catalog import IMAGE_TYPES
from app.decks.model import Block, Page
from app.decks.render import path_of
from app.practice import questions
from app.practice.errors import NotFound
from app.web.forms import ClientId
from app.web.look import gate
from app.web.visit import Here, Visit

router = APIRouter()


@router.get("/decks/{deck_id}")
def deck_page(visit: Here, deck_id: str) -> Response:
    catalog = visit.desk.catalog
    if deck_id not in catalog.decks:
        raise NotFound("There is no such deck.")
    return visit.render("decks/deck.html", deck=catalog.decks[deck_id], pages=catalog.pages_of(deck_id))


@router.get("/decks/{deck_id}/{name}")
def reference_page(visit: Here, deck_id: str, name: str, cover: bool = False) -> Response:
    page = _page(visit, deck_id, name)
    if warning := gate(visit):
        return warning
    if page.kind == "sheet":
        return visit.render("decks/sheet.html", page=page, cover=cover, known=questions.blocks_known(visit.desk, page))
    return visit.render("decks/page.html", page=page, pages=visit.desk.catalog.pages_of(deck_id))


@router.get("/decks/{deck_id}/{name}/{block_id}/symbols")
def block_symbols(visit: Here, deck_id: str, name: str, block_id: str) -> Response:
    page = _page(visit, deck_id, name)
    block = _block(page, block_id)
    symbols = visit.desk.catalog.symbols(page, block.body, block.symbols)
    return gate(visit, back_to=path_of(page)) or visit.render("parts/symbols.html", source=page, symbols=symbols)


@router.post("/decks/{deck_id}/{name}/{block_id}")
def tick_block(
    visit: Here, deck_id: str, name: str, block_id: str, id: Annotated[ClientId, Form()], knew: Annotated[bool, Form()]
) -> Response:
    page = _page(visit, deck_id, name)
    questions.tick_block(visit.desk, page, _block(page, block_id).id, id, knew=knew)
    return visit.render("decks/ticked.html", knew=knew)


@router.get("/images/{path:path}")
def image(visit: Here, path: str) -> Response:
    file = visit.desk.catalog.files.get(PurePosixPath(path))
    if file is None or file.suffix.lower() not in IMAGE_TYPES:
        raise NotFound("There is no such image.")
    # An SVG opened on its own is a document, and must not run scripts as this site.
    return FileResponse(
        file, headers={"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}
    )


def _page(visit: Visit, deck_id: str, name: str) -> Page:
    for page in visit.desk.catalog.pages_of(deck_id):
        if page.name == name:
            return page
    raise NotFound("This deck has no such page.")


def _block(page: Page, id: str) -> Block:
    for part in page.parts:
        for block in part.blocks:
            if block.id == id:
                return block
    raise NotFound("This sheet has no such block.")
