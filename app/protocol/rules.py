"""The protocol's constants, and its study day."""

from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal, get_args
from zoneinfo import ZoneInfo

LIMIT_SECONDS = {1: 180, 2: 360, 3: 600}
AFTER_A_MISS = timedelta(hours=48)
AFTER_A_PASS = timedelta(days=7)
JUST_SEEN = timedelta(hours=8)
MASTERY_STREAK = 2
TURNOVER = time(4)

# Over time is no stored mark: it follows from an attempt's seconds and its limit.
Mark = Literal["looked", "stalled", "slipped", "wrong_number"]
MARKS: tuple[Mark, ...] = get_args(Mark)
NumberOutcome = Literal["right", "wrong", "skipped"]

Loop = Literal["screen", "senior", "research"]
LOOPS: tuple[Loop, ...] = get_args(Loop)


def is_clean(marks: Collection[str], seconds: int, limit_seconds: int) -> bool:
    return not marks and seconds <= limit_seconds


def in_order(found: Collection[object]) -> list[Mark]:
    return [mark for mark in MARKS if mark in found]


def with_number(marks: Collection[Mark], number: NumberOutcome | None, seconds: int, limit_seconds: int) -> list[Mark]:
    """A wrong number is a mark. A skipped one is a mark only where nothing else is."""
    missed = number == "wrong" or (number == "skipped" and is_clean(marks, seconds, limit_seconds))
    return in_order([*marks, "wrong_number"] if missed else marks)


def in_loop(card: Loop | None, chosen: Loop) -> bool:
    """Loops are cumulative, and a card that names none is in all of them."""
    return card is None or LOOPS.index(card) <= LOOPS.index(chosen)


def study_day(moment: datetime, zone: ZoneInfo) -> date:
    local = moment.astimezone(zone)
    return local.date() - timedelta(days=1) if local.time() < TURNOVER else local.date()


def day_start(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, TURNOVER, zone).astimezone(UTC)
