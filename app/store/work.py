"""What the three kinds of work have in common: ink, typed work and photos all belong to one attempt."""

from typing import Annotated, Literal

import pydantic
from sqlalchemy import ForeignKeyConstraint
from sqlmodel import Field

from app.store.learners import Owned

# What was done before Reveal, and the corrections made since.
Layer = Literal["work", "red"]
WorkId = Annotated[str, pydantic.Field(pattern=r"^[a-z0-9-]{1,40}$")]
Milliseconds = Annotated[int, pydantic.Field(ge=0, lt=2**53)]  # since the attempt's start


class OfAttempt(Owned):
    """Goes when its attempt is deleted or discarded."""

    attempt: str = Field(primary_key=True)


def attempt_key() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(["learner_id", "attempt"], ["attempt.learner_id", "attempt.id"], ondelete="CASCADE")
