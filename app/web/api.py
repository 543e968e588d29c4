"""The JSON API, for scripts and dashboards."""

from dataclasses import dataclass
from datetime import date, datetime
from uuid import uuid4

from fastapi import APIRouter
from pydantic import AwareDatetime, BaseModel, Field

from app.practice import planning, preferences, record
from app.practice.histories import outcome
from app.protocol.rules import Mark
from app.protocol.standing import Reason, State
from app.store.attempt import Attempt, Kind
from app.store.attempts import Brief
from app.store.learners import DailyMinutes, Preferences, ZoneName
from app.web.forms import MAX_SECONDS, ClientId
from app.web.visit import Here

router = APIRouter(prefix="/api")


class CardOut(BaseModel):
    id: str
    deck: str
    number: int | None
    title: str
    stars: int
    limit_seconds: int
    steps: list[str]
    state: State
    streak: int
    due_at: datetime | None
    due_reason: Reason | None


class AttemptIn(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    card: str = Field(max_length=255)
    finished_at: AwareDatetime
    seconds: int = Field(ge=0, le=MAX_SECONDS)
    marks: list[Mark]
    id: ClientId | None = None


@dataclass(slots=True)  # not a model: there may be tens of thousands, and none needs checking
class AttemptOut:
    id: str
    card: str
    kind: Kind
    finished_at: datetime | None
    seconds: int
    marks: list[Mark]
    limit_seconds: int
    clean: bool
    timezone: str


class SettingsOut(BaseModel):
    timezone: str
    daily_minutes: int
    interview_date: date | None


class SettingsIn(BaseModel, extra="forbid"):
    """Only the fields that are sent change."""

    timezone: ZoneName = "UTC"
    daily_minutes: DailyMinutes = Field(30, strict=True)
    interview_date: date | None = None


class DayOut(BaseModel):
    date: date
    minutes: int
    cards: list[str]


class PlanOut(BaseModel):
    days: list[DayOut]
    at_risk: list[str]
    misses_week_check: list[str]
    minutes_needed: int | None


@router.get("/cards")
def list_cards(visit: Here) -> list[CardOut]:
    return [
        CardOut(
            id=card.id,
            deck=card.deck,
            number=card.number,
            title=card.title,
            stars=card.stars,
            limit_seconds=card.limit_seconds,
            steps=[step.name for step in card.steps],
            **visit.desk.history(card.id).standing._asdict(),
        )
        for card in visit.desk.catalog.cards.values()
    ]


@router.get("/attempts")
def list_attempts(visit: Here) -> list[AttemptOut]:
    return [_attempt_out(brief) for brief in record.all_graded(visit.desk)]


@router.post("/attempts", status_code=201)
def log_attempt(visit: Here, body: AttemptIn) -> AttemptOut:
    id = body.id or uuid4().hex
    return _attempt_out(record.log(visit.desk, id, body.card, body.finished_at, body.seconds, body.marks))


@router.get("/settings")
def get_settings(visit: Here) -> SettingsOut:
    return _settings_out(visit.desk.preferences)


@router.patch("/settings")
def change_settings(visit: Here, body: SettingsIn) -> SettingsOut:
    return _settings_out(preferences.change(visit.desk, **body.model_dump(exclude_unset=True)))


@router.get("/plan")
def get_plan(visit: Here) -> PlanOut:
    plan = planning.workload(visit.desk).plan()
    return PlanOut(
        days=[DayOut(date=day.date, minutes=day.minutes, cards=[e.card for e in day.entries]) for day in plan.days],
        at_risk=list(plan.at_risk),
        misses_week_check=list(plan.misses_week_check),
        minutes_needed=plan.minutes_needed,
    )


def _attempt_out(attempt: Attempt | Brief) -> AttemptOut:
    return AttemptOut(
        id=attempt.id,
        card=attempt.card,
        kind=attempt.kind,
        finished_at=attempt.finished_at,
        seconds=attempt.seconds,
        marks=attempt.marks,
        limit_seconds=attempt.limit_seconds,
        clean=outcome(attempt) == "clean",
        timezone=attempt.timezone,
    )


def _settings_out(chosen: Preferences) -> SettingsOut:
    return SettingsOut(
        timezone=chosen.timezone or "UTC", daily_minutes=chosen.daily_minutes, interview_date=chosen.interview_date
    )
