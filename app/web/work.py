"""The whiteboard's ink and typed work, as static/js/board sends and reads them."""

from time import monotonic
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Form, HTTPException, Response
from pydantic import Field
from pydantic_core import to_json

from app.practice import attempts, photos, preferences, work
from app.practice.preview import preview
from app.store.drafts import Text
from app.store.ink import Entry
from app.store.work import Milliseconds, WorkId
from app.web.look import gate_attempt
from app.web.visit import Here

router = APIRouter()


class SentText(Text):
    replaces: Annotated[dict[WorkId, Milliseconds], Field(max_length=200)] = {}  # noqa: RUF012


def _same_learner(visit: Here, learner: int | None = None) -> None:
    """Refuses work held for another learner. Told that the attempt was gone, the browser would drop it."""
    if learner not in (None, visit.desk.learner):
        raise HTTPException(409, "Someone else is now signed in on this browser.")


@router.get("/attempts/{id}/work")
def stored_work(visit: Here, id: str) -> Response:
    attempt = attempts.find(visit.desk, id)
    if warning := gate_attempt(visit, attempt):
        return warning
    found = work.of_attempt(visit.desk, attempt)._asdict()
    found["photos"] = [photo._asdict() for photo in photos.of_attempt(visit.desk, attempt)]
    return Response(to_json(found), media_type="application/json")


@router.post("/attempts/{id}/ink", dependencies=[Depends(_same_learner)])
def add_ink(visit: Here, id: str, entries: Annotated[list[Entry], Body(min_length=1)]) -> dict[str, work.Receipt]:
    return {"receipt": work.add_ink(visit.desk, id, entries)}


@router.post("/attempts/{id}/typed", dependencies=[Depends(_same_learner)])
def save_text(visit: Here, id: str, sent: SentText) -> dict[str, work.Receipt]:
    return {"receipt": work.save_text(visit.desk, id, Text(**dict(sent)), sent.replaces)}


@router.post("/attempts/{id}/preview")
def preview_text(visit: Here, id: str, text: Annotated[str, Form()] = "") -> dict[str, str | bool]:
    card = attempts.card_of(visit.desk, attempts.find(visit.desk, id))
    return preview(text, visit.desk.catalog.deck(card).macros, monotonic)._asdict()


@router.post("/settings/work-mode", status_code=204)
def remember_mode(visit: Here, mode: Annotated[str, Form()]) -> None:
    preferences.change(visit.desk, work_mode=mode)
