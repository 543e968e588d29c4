"""The record of one try at a card."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import JSON, String
from sqlmodel import Field

from app.protocol.rules import Mark, NumberOutcome, is_clean
from app.store.learners import Owned

# Timed and logged attempts mark and count. A mock's round can only mark. Guided passes and step retries do neither.
Kind = Literal["timed", "logged", "mock", "guided", "retry"]
State = Literal["running", "revealed", "graded", "discarded"]
Grade = Literal["right", "slipped", "stalled"]

COUNTING: tuple[Kind, ...] = ("timed", "logged")
REPAIRS: tuple[Kind, ...] = ("guided", "retry")


class StepGrade(BaseModel):
    index: int  # in the card as it then was
    name: str
    moves: list[str] = []
    grade: Grade | None = None

    @property
    def missed(self) -> bool:
        return self.grade in ("slipped", "stalled")


class Number(BaseModel):
    problem: str
    values: dict[str, float]
    answers: list[float]
    tries: list[list[str]] = []
    outcome: NumberOutcome | None = None


class Recall(BaseModel):
    """The key move and the slip, as the learner named them before seeing them."""

    moves: list[str]
    slip: str
    named_slip: bool | None = None

    def names(self, moves: Iterable[str]) -> bool:
        return set(self.moves) == set(moves)


class Spoken(BaseModel):
    question: str = ""  # a mock's follow-up, from the bank; empty for the card's own “How it's asked”
    answered: bool = True
    said: list[int] = []
    out_of: int = 0


class Correction(BaseModel):
    """What an attempt held until it was corrected."""

    at: datetime
    marks: list[Mark]
    seconds: int
    missed: list[str] = []  # the names of steps


class Attempt(Owned):
    id: str = Field(primary_key=True)
    card: str
    kind: Kind = Field(sa_type=String)
    state: State = Field(sa_type=String)
    revision: str  # the card's text at the start
    mock: str | None = None
    timezone: str
    limit_seconds: int
    started_at: datetime
    finished_at: datetime | None = None  # Reveal; for a repair, the last time that it showed a step
    graded_at: datetime | None = None  # the latest grade
    seen_at: list[datetime] = Field(default_factory=list, sa_type=JSON)  # the other times that it showed the answer
    seconds: int = 0
    marks: list[Mark] = Field(default_factory=list, sa_type=JSON)
    shown: int = 0  # steps on view before Reveal: hints, or those that a repair gives
    steps: list[StepGrade] = Field(default_factory=list, sa_type=JSON)
    number: Number | None = Field(default=None, sa_type=JSON)
    recall: Recall | None = Field(default=None, sa_type=JSON)
    spoken: Spoken | None = Field(default=None, sa_type=JSON)
    note: str = ""
    corrections: list[Correction] = Field(default_factory=list, sa_type=JSON)

    @property
    def is_unfinished(self) -> bool:
        return self.state in ("running", "revealed")

    @property
    def is_clean(self) -> bool:
        return is_clean(self.marks, self.seconds, self.limit_seconds)

    @property
    def is_over_time(self) -> bool:
        return self.seconds > self.limit_seconds

    @property
    def owes_number(self) -> bool:
        return self.number is not None and self.number.outcome is None

    @property
    def next_step(self) -> StepGrade | None:
        return next((step for step in self.steps if step.grade is None), None)

    @property
    def misses(self) -> list[StepGrade]:
        return [step for step in self.steps if step.missed]
