"""The editor: one file's text beside its preview."""

from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from app.decks import starters
from app.decks.library import decode, is_deck_file, is_markdown
from app.decks.model import Card, Page
from app.decks.own_files import ABSENT, Changed, version_of
from app.practice import authoring
from app.practice.errors import NotFound
from app.practice.problems import all_drawn
from app.web.editor.owner import Files, afresh
from app.web.look import gate
from app.web.visit import Here, Visit

_SHOWN_PROBLEMS = 10

router = APIRouter()


class Draft(BaseModel):
    text: str
    path: str = ""  # empty until the first save
    deck: str = Field(default="", max_length=200)
    version: str = ABSENT
    may_change_id: bool = False


@router.get("/new")
def new_card(visit: Here, _files: Files, deck: Annotated[str, Query(max_length=200)] = "", copy: str = "") -> Response:
    if not copy:
        return _editor(visit, Draft(text=starters.NEW_CARD, deck=deck))
    # A copy stays in its card's deck, whose symbols, macros, images and links it relies on.
    card = visit.desk.card(copy)
    text = starters.copy_of(card, authoring.copy_id(visit.desk, card))
    return gate(visit, card.id) or _editor(visit, Draft(text=text), original=card)


@router.get("/files/{path:path}")
def open_file(visit: Here, files: Files, path: str) -> Response:
    place, catalog = PurePosixPath(path), visit.desk.catalog
    data = files.read(place) if is_markdown(place) else None
    if data is None:
        if not is_deck_file(place) or place in catalog.files:
            raise NotFound("You have no such Markdown file. It may have been moved or removed.")
        return _editor(visit, Draft(text=starters.new_deck(place), path=path))
    text, source = decode(data), catalog.sources.get(place)
    at_risk = [None] if isinstance(source, Page) and source.kind else authoring.card_in(catalog, place, text)
    warning = next(filter(None, (gate(visit, id) for id in at_risk)), None)
    return warning or _editor(visit, Draft(text=text, path=path, version=version_of(data)))


@router.post("/preview")
def preview(visit: Here, _files: Files, draft: Draft, copy: str = "") -> Response:
    path = PurePosixPath(draft.path) if draft.path else authoring.unsaved_path(_folder(visit, draft, copy))
    reading = authoring.read(visit.desk.catalog, path, draft.text)
    source = reading.source
    wanted = [(source, id) for id in list(source.problems)[:_SHOWN_PROBLEMS]] if isinstance(source, Card) else []
    page = source and visit.render("editor/preview.html", source=source, problems=all_drawn(wanted, 0))
    return JSONResponse({"html": page and bytes(page.body).decode(), "faults": reading.findings})


@router.post("/save")
def save(visit: Here, files: Files, draft: Draft, copy: str = "") -> Response:
    path = PurePosixPath(draft.path)
    try:
        if draft.path:
            saved = authoring.save(
                visit.desk, files, path, draft.text, draft.version, may_change_id=draft.may_change_id
            )
        else:
            saved = authoring.create(visit.desk, files, _folder(visit, draft, copy), draft.text)
    except authoring.LosesHistory as change:
        return JSONResponse({"question": "id", "old": change.old_id, "new": change.new_id}, 409)
    except Changed:
        data = files.read(path)
        if data is None:
            return JSONResponse({"question": "gone", "version": ABSENT}, 409)
        return JSONResponse({"question": "changed", "version": version_of(data), "text": decode(data)}, 409)
    version = version_of(saved.text.encode())
    links = afresh(visit).render("editor/saved.html", path=saved.path, version=version)
    return JSONResponse(
        {
            "path": str(saved.path),
            "url": f"{visit.site.settings.prefix}/editor/files/{quote(str(saved.path))}",
            "text": saved.text,
            "version": version,
            "links": bytes(links.body).decode(),
        }
    )


def _folder(visit: Visit, draft: Draft, copy: str) -> PurePosixPath:
    return visit.desk.card(copy).path.parent if copy else authoring.folder_for(visit.desk.catalog, draft.deck)


def _editor(visit: Visit, draft: Draft, original: Card | None = None) -> Response:
    return visit.render(
        "editor/page.html", draft=draft, original=original, path=PurePosixPath(draft.path), version=draft.version
    )
