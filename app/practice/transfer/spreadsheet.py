"""Graded attempts as CSV, in which nothing that anyone typed can become a formula."""

import csv
import io
import re
from datetime import datetime
from zoneinfo import ZoneInfo

from app.practice.desk import Desk
from app.practice.histories import outcome
from app.store import transfer
from app.store.attempt import Attempt, Grade

_COLUMNS = (
    *("id", "card", "title", "kind", "finished_at", "local_time", "timezone", "seconds", "limit_seconds"),
    *("outcome", "marks", "slipped_steps", "stalled_steps", "number", "note"),
)
# A spreadsheet that expects semicolons or tabs ignores our quotes, and starts a cell after each of these too.
_BEFORE_A_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠]|(?<![\s\S])[\t\r\n])")


def attempts_csv(desk: Desk) -> bytes:
    with desk.db.read() as tx:
        records = transfer.records(tx, desk.learner, "attempt")
        graded = [Attempt(learner_id=desk.learner, **each) for each in records if each["state"] == "graded"]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for attempt in sorted(graded, key=_finish):
        writer.writerow(_BEFORE_A_FORMULA.sub(r"\1'", str(cell)) for cell in _cells(desk, attempt))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads Greek


def _finish(attempt: Attempt) -> datetime:
    return attempt.finished_at or attempt.started_at


def _cells(desk: Desk, attempt: Attempt) -> list[object]:
    def steps(grade: Grade) -> str:
        return " ".join(str(step.index + 1) for step in attempt.steps if step.grade == grade)

    card, finished_at = desk.catalog.cards.get(attempt.card), _finish(attempt)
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
