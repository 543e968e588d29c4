"""What the planner is given, and what it answers."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from app.protocol.standing import Standing

# "early" is an attempt brought forward to reach mastery in time.
EntryReason = Literal["new", "48h", "week", "upkeep", "early", "revisit"]


@dataclass(frozen=True)
class PlanCard:
    id: str
    minutes: int  # the limit plus grading
    standing: Standing
    moves: tuple[str, ...]
    in_loop: bool


@dataclass(frozen=True)
class Wishes:
    now: datetime
    zone: ZoneInfo
    daily_minutes: int
    interview_date: date | None
    days_off: frozenset[int]  # weekdays, Monday 0; never all seven
    dates_off: frozenset[date]
    spent_today: int  # minutes already drilled this study day

    def is_off(self, day: date) -> bool:
        return day.weekday() in self.days_off or day in self.dates_off


@dataclass(frozen=True)
class Entry:
    card: str
    minutes: int
    reason: EntryReason


@dataclass(frozen=True)
class Day:
    date: date
    entries: tuple[Entry, ...]
    is_off: bool

    @property
    def minutes(self) -> int:
        return sum(entry.minutes for entry in self.entries)


@dataclass(frozen=True)
class Plan:
    days: tuple[Day, ...]  # every day from today's study day, empty ones too
    at_risk: tuple[str, ...]  # not mastered by the date, even if every attempt is clean
    misses_week_check: tuple[str, ...]  # mastered by the date, but still owing the one-week check
    minutes_needed: int | None  # rescues every card that time allows; None if more minutes would not help
    out_of_days: tuple[str, ...]  # at risk whatever the minutes
