"""Times, marks and reasons, in words."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from app.practice.desk import Desk
from app.practice.histories import History, outcome
from app.protocol.rules import study_day
from app.store.attempt import COUNTING, Attempt

KINDS = {
    "timed": "Attempt",
    "logged": "Logged attempt",
    "mock": "Mock interview",
    "guided": "Guided pass",
    "retry": "Step retry",
}
MARKS = {
    "looked": "Looked",
    "stalled": "Stalled",
    "slipped": "Slipped",
    "wrong_number": "Wrong number",
    "over_time": "Over time",
}
REASONS = {
    "new": "New",
    "48h": "48-hour check",
    "week": "One-week check",
    "upkeep": "Upkeep",
    "early": "Brought forward",
    "revisit": "Last look",
}
LOOPS = {"screen": "Screen", "senior": "Senior", "research": "Research and quant"}
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def plain(markdown: str) -> str:
    """A title where maths cannot be typeset: in a browser tab, an attribute or a calendar."""
    return re.sub(r"[$\\{}*`]", "", markdown)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def day_name(day: date, today: date) -> str:
    """Fits after a verb: “today”, “on Tuesday”, “on 12 Jan”."""
    ahead = (day - today).days
    if abs(ahead) <= 1:
        return ("yesterday", "today", "tomorrow")[ahead + 1]
    if abs(ahead) < 7:
        return f"on {WEEKDAYS[day.weekday()]}"
    return f"on {short_date(day)}" + ("" if abs(ahead) < 180 else f" {day.year}")


def day_of(moment: datetime, desk: Desk) -> date:
    return study_day(moment, desk.zone)


def when(moment: datetime, desk: Desk) -> str:
    return day_name(day_of(moment, desk), desk.today)


def verdict(attempt: Attempt) -> str:
    return {"clean": "Clean", "marked": "Marked", "seen": "Practised"}[outcome(attempt)]


def what_happened(attempt: Attempt) -> str:
    """Such as “slipped on step 4 and ran 0:42 over”."""
    parts = []
    is_counting = attempt.kind in COUNTING
    for mark in attempt.marks:
        steps = [str(step.index + 1) for step in attempt.steps if step.grade == mark]
        if steps:
            parts.append(f"{mark} on step{'s' * (len(steps) > 1)} {listed(steps)}")
        elif mark != "wrong_number":
            parts.append(mark)
        elif is_counting:
            parts.append(
                f"{'skipped' if attempt.number and attempt.number.outcome == 'skipped' else 'missed'} the number"
            )
    if is_counting and attempt.is_over_time:
        parts.append(f"ran {clock(attempt.seconds - attempt.limit_seconds)} over")
    if parts or is_counting:
        return listed(parts) or f"clean in {clock(attempt.seconds)}"
    return "left unfinished" if attempt.next_step else "every step right"


def why_due(history: History, desk: Desk) -> str:
    cause = history.cause
    if not cause or not cause.finished_at:
        return ""
    day = when(cause.finished_at, desk)
    # A week apart, two days have the same name.
    if due(history, desk) == f"due {day}" and day.startswith("on "):
        day = day.replace("on", "last", 1)
    return f"{what_happened(cause)}{' in a mock' * (cause.kind == 'mock')} {day}"


def due(history: History, desk: Desk) -> str:
    due_at = history.standing.due_at
    if not due_at:
        return ""
    late = (desk.today - day_of(due_at, desk)).days
    return f"{count(late, 'day')} overdue" if late > 0 else f"due {when(due_at, desk)}"
