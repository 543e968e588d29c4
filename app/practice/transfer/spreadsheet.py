"""Graded attempts as CSV, in which nothing that anyone typed can become a formula."""

import csv
import io
import re
from zoneinfo import ZoneInfo

from app.practice.desk import Desk
from app.practice.histories import outcome
from app.store import attempts
from app.store.attempt import COUNTING, REPAIRS, Attempt, Grade

_COLUMNS = (
    *("id", "card", "title", "kind", "finished_at", "local_time", "timezone", "seconds", "limit_seconds"),
    *("outcome", "marks", "slipped_steps", "stalled_steps", "number", "note"),
)
# A spreadsheet that expects semicolons or tabs ignores our quotes, and starts a cell after each of these too.
_BEFORE_A_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠]|(?<![\s\S])[\t\r\n])")


def attempts_csv(desk: Desk) -> bytes:
    with desk.db.read() as tx:
        graded = attempts.latest(tx, desk.learner, None, (*COUNTING, "mock", *REPAIRS))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for attempt in reversed(graded):
        writer.writerow(_BEFORE_A_FORMULA.sub(r"\1'", str(cell)) for cell in _cells(desk, attempt))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads Greek


def _cells(desk: Desk, attempt: Attempt) -> list[object]:
    def steps(grade: Grade) -> str:
        return " ".join(str(step.index + 1) for step in attempt.steps if step.grade == grade)

    card, finished_at = desk.catalog.cards.get(attempt.card), attempt.finished_at or attempt.started_at
    return [
        attempt.id,
        attempt.card,
        card.title if card else "",
        attempt.kind,
        f"{finished_at:%Y-%m-%dT%H:%M:%SZ}",
        f"{finished_at.astimezone(ZoneInfo(attempt.timezone)):%Y-%m-%d %H:%M:%S}",
        attempt.timezone,
        attempt.seconds,
        attempt.limit_seconds,
        outcome(attempt),
        " ".join(attempt.marks),
        steps("slipped"),
        steps("stalled"),
        (attempt.number and attempt.number.outcome) or "",
        attempt.note,
    ]
