"""Learners and their preferences."""

from datetime import date
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import pydantic
from pydantic import AfterValidator, BaseModel
from sqlalchemy import JSON, bindparam
from sqlmodel import Field, SQLModel, select

from app.protocol.rules import Loop
from app.store.database import Transaction

OWNER = 1


def _known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"“{name[:60]}” is not a time zone. Use a name such as Europe/London.") from None


ZoneName = Annotated[str, AfterValidator(_known_zone)]
DailyMinutes = Annotated[int, pydantic.Field(ge=1, le=1440)]


class Preferences(BaseModel, frozen=True):
    timezone: ZoneName | None = None  # None until a browser or the learner names one
    daily_minutes: DailyMinutes = 30
    interview_date: date | None = None
    days_off: frozenset[Annotated[int, pydantic.Field(ge=0, le=6)]] = frozenset()  # Monday is 0
    dates_off: frozenset[date] = frozenset()
    loop: Loop = "research"
    decks: dict[str, bool] = {}  # only those that the learner has switched
    all_steps: bool = False
    ask_recall: bool = True
    ask_spoken: bool = True
    chime: bool = True
    shortcuts: bool = True
    work_mode: Literal["pen", "keyboard", "paper"] = "pen"


class LearnerRow(SQLModel, table=True):
    __tablename__ = "learner"
    # An id is never reused, so nothing cached for a removed learner can reach a new one.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    preferences: dict[str, object] = Field(sa_type=JSON)


class Owned(SQLModel):
    """A record that belongs to one learner, and goes when they do."""

    learner_id: int = Field(primary_key=True, foreign_key="learner.id", ondelete="CASCADE")


_PREFERENCES = select(LearnerRow.preferences).where(LearnerRow.id == bindparam("learner"))


def preferences(tx: Transaction, learner: int) -> Preferences:
    return Preferences.model_validate(tx.scalars(_PREFERENCES, {"learner": learner}).one())


def save_preferences(tx: Transaction, learner: int, chosen: Preferences) -> None:
    tx.get_one(LearnerRow, learner).preferences = chosen.model_dump(mode="json")
