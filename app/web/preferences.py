"""The Settings page."""

from datetime import date
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, BeforeValidator

from app.practice import preferences
from app.protocol.rules import Loop
from app.store.learners import DailyMinutes, ZoneName
from app.web.visit import Here

router = APIRouter(prefix="/settings")


class Schedule(BaseModel):
    interview_date: Annotated[date | None, BeforeValidator(lambda typed: typed or None)] = None
    daily_minutes: DailyMinutes
    loop: Loop
    days_off: list[int] = []


class Choices(Schedule):
    """A box that is not ticked is not sent, hence the defaults."""

    timezone: ZoneName
    all_steps: bool = False
    ask_recall: bool = False
    ask_spoken: bool = False
    chime: bool = False
    shortcuts: bool = False
    deck: list[str] = []
    listed_deck: list[str] = []


@cache
def _zone_names() -> list[str]:
    return sorted(available_timezones())


@router.get("")
def settings_page(visit: Here, saved: bool = False) -> Response:
    return visit.render("settings/page.html", zones=_zone_names(), saved=saved)


@router.post("")
def save(visit: Here, form: Annotated[Choices, Form()]) -> Response:
    decks = visit.desk.preferences.decks | {id: id in form.deck for id in form.listed_deck}
    preferences.change(visit.desk, **form.model_dump(exclude={"deck", "listed_deck"}), decks=decks)
    return visit.redirect("/settings?saved=1")


@router.post("/schedule")
def save_schedule(visit: Here, form: Annotated[Schedule, Form()]) -> Response:
    preferences.change(visit.desk, **form.model_dump())
    return visit.redirect("/plan")


@router.post("/zone", status_code=204)
def adopt_zone(visit: Here, timezone: Annotated[str, Form()]) -> None:
    preferences.adopt_zone(visit.desk, timezone)
