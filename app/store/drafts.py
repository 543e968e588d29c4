"""Typed work. Each page that types keeps a draft of its own, so that none can overwrite another's."""

from sqlalchemy import String
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, SQLModel, col, select

from app.store.database import Transaction
from app.store.work import Layer, Milliseconds, OfAttempt, WorkId, attempt_key


class Text(SQLModel):
    """A draft that a later one has taken over is kept empty, so that a repeated request cannot bring it back."""

    id: WorkId = Field(primary_key=True)
    layer: Layer = Field(primary_key=True, sa_type=String)
    at: Milliseconds  # of its last change, which makes this its version too
    text: str = Field(max_length=2**20, sa_type=String)  # with a constraint, pydantic also refuses half a character


class Draft(Text, OfAttempt):
    pass


class DraftRow(Draft, table=True):
    __tablename__ = "draft"
    __table_args__ = (attempt_key(),)


def save(tx: Transaction, learner: int, attempt: str, draft: Text) -> None:
    """The later version wins. At the same version, emptying does."""
    is_newer = col(DraftRow.at) < draft.at if draft.text else col(DraftRow.at) <= draft.at
    first = insert(DraftRow).values(learner_id=learner, attempt=attempt, **dict(draft))
    tx.exec(first.on_conflict_do_update(set_={"at": draft.at, "text": draft.text}, where=is_newer))


def of_attempt(tx: Transaction, learner: int, attempt: str) -> list[Text]:
    query = select(DraftRow).where(DraftRow.learner_id == learner, DraftRow.attempt == attempt)
    return [Text(**row) for row in tx.connection().execute(query.order_by(col(DraftRow.at))).mappings()]
