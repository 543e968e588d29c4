"""Ink, as a log that only grows. Two devices can add to it in any order, and replay reads it back."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, Self

from pydantic import model_validator
from sqlalchemy import JSON, String, bindparam, func
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, SQLModel, col, select

from app.store.database import Transaction
from app.store.work import Layer, Milliseconds, OfAttempt, WorkId, attempt_key

WIDTH = 8000  # the board's width in its own units, on any screen
DEPTH = 200 * WIDTH
MAX_POINTS = 2000
_ROW_BYTES = 80  # what an entry takes beside its two lists


class Entry(SQLModel):
    """A stroke, or the erasing or restoring of strokes in the same layer."""

    id: WorkId = Field(primary_key=True)
    kind: Literal["stroke", "erase", "restore"] = Field(sa_type=String)
    layer: Layer = Field(sa_type=String)
    at: Milliseconds
    colour: Literal["black", "blue", "green"] = Field(default="black", sa_type=String)
    size: int = Field(default=0, ge=0, le=WIDTH // 10)
    # Four numbers a point: x, y, pressure in hundredths and milliseconds, each as a change from the point before.
    points: list[int] = Field(default_factory=list, max_length=4 * MAX_POINTS, sa_type=JSON)
    strokes: list[WorkId] = Field(default_factory=list, sa_type=JSON)

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if len(self.points) % 4 or bool(self.points) != (self.kind == "stroke"):
            raise ValueError("Only a stroke has points, and each point is four numbers")
        for offset, most in enumerate((WIDTH, DEPTH, 100, 2**40)):
            values = list(accumulate(self.points[offset::4], initial=0))
            if min(values) < 0 or max(values) > most:
                raise ValueError("A point of this stroke is off the board")
        return self


class Ink(Entry, OfAttempt):
    pass


class InkRow(Ink, table=True):
    __tablename__ = "ink"
    __table_args__ = (attempt_key(),)


# Every stroke runs these, so they are built once.
_ADD = insert(InkRow).on_conflict_do_nothing()
_BYTES = select(func.total(func.length(InkRow.points) + func.length(InkRow.strokes) + _ROW_BYTES)).where(
    InkRow.learner_id == bindparam("learner"), InkRow.attempt == bindparam("attempt")
)


def add(tx: Transaction, learner: int, attempt: str, entries: Sequence[Entry]) -> None:
    """An entry that is already stored stays as it is."""
    rows = [dict(entry, learner_id=learner, attempt=attempt) for entry in entries]
    tx.connection().execute(_ADD, rows)


def of_attempt(tx: Transaction, learner: int, attempt: str) -> list[Entry]:
    query = select(InkRow).where(InkRow.learner_id == learner, InkRow.attempt == attempt).order_by(col(InkRow.at))
    return [Entry.model_construct(**row) for row in tx.connection().execute(query).mappings()]


def stored_bytes(tx: Transaction, learner: int, attempt: str) -> int:
    return int(tx.connection().execute(_BYTES, {"learner": learner, "attempt": attempt}).scalar_one())
