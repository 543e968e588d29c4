"""Logging an attempt done elsewhere, and correcting or deleting one."""

from typing import Annotated
from uuid import NAMESPACE_URL, uuid5

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field, NaiveDatetime, TypeAdapter

from app.decks.render import path_of
from app.practice import record
from app.practice.errors import Refusal
from app.protocol.rules import Mark, NumberOutcome, with_number
from app.store.attempt import Grade
from app.web.forms import MAX_SECONDS
from app.web.templating import attempt_path
from app.web.visit import Here

router = APIRouter()


class Account(BaseModel):
    """How an attempt went, as the learner tells it."""

    minutes: int = Field(0, ge=0, lt=MAX_SECONDS // 60)
    seconds: int = Field(0, ge=0, lt=60)
    mark: list[Mark] = []
    number: NumberOutcome | None = None

    @property
    def total_seconds(self) -> int:
        return self.minutes * 60 + self.seconds


class Logged(Account):
    finished_at: NaiveDatetime


class Corrected(Account, extra="allow"):
    """Each step's grade comes in a field of its own, `step-<index>`."""

    known: int | None = None

    @property
    def grades(self) -> dict[int, Grade]:
        fields = {name.removeprefix("step-"): value for name, value in (self.model_extra or {}).items()}
        return TypeAdapter(dict[int, Grade]).validate_python(fields)


@router.get("/cards/{card_id}/log")
def log_page(visit: Here, card_id: str) -> Response:
    desk = visit.desk
    return visit.render("log.html", card=desk.card(card_id), local_now=desk.now.astimezone(desk.zone))


@router.post("/cards/{card_id}/log")
def log(visit: Here, card_id: str, form: Annotated[Logged, Form()]) -> Response:
    desk, card = visit.desk, visit.desk.card(card_id)
    if not form.total_seconds:
        raise Refusal("Say how long the attempt took.")
    if card.asks_a_number and not form.number:
        raise Refusal("Say how the number went.")
    # The form gives a minute. Its end is meant, so that whatever was seen during that minute comes first.
    typed = form.finished_at.replace(tzinfo=desk.zone)
    finished_at = typed if typed > desk.now else min(typed.replace(second=59), desk.now)
    marks = with_number(form.mark, form.number, form.total_seconds, card.limit_seconds)
    id = uuid5(NAMESPACE_URL, f"{card.id}/{typed}").hex
    stored = record.log(desk, id, card.id, finished_at, form.total_seconds, marks)
    if (stored.marks, stored.seconds) != (marks, form.total_seconds):
        raise Refusal("You have already logged an attempt at that minute. Regrade it from the card's history.")
    return visit.redirect(attempt_path(id))


@router.post("/attempts/{id}/correct")
def correct(visit: Here, id: str, form: Annotated[Corrected, Form()]) -> Response:
    record.correct(visit.desk, id, form.total_seconds, form.mark, form.grades, form.number, form.known)
    return visit.redirect(attempt_path(id))


@router.post("/attempts/{id}/delete")
def delete(visit: Here, id: str) -> Response:
    deleted = record.delete(visit.desk, id)
    card = visit.desk.catalog.cards.get(deleted.card) if deleted else None
    return visit.redirect(f"{path_of(card)}#history" if card else "/")
