"""Photos of work on paper. They live in the database, so that a backup is one file."""

from datetime import datetime
from typing import NamedTuple

from sqlmodel import Field, col, delete, select

from app.store.database import Transaction
from app.store.work import OfAttempt, WorkId, attempt_key


class Photo(OfAttempt):
    id: WorkId = Field(primary_key=True)
    added_at: datetime
    width: int = Field(gt=0)
    height: int = Field(gt=0)
    jpeg: bytes


class PhotoRow(Photo, table=True):
    __tablename__ = "photo"
    __table_args__ = (attempt_key(),)


class Listed(NamedTuple):
    id: str
    width: int
    height: int


def save(tx: Transaction, photo: Photo) -> None:
    tx.merge(PhotoRow(**dict(photo)))


def remove(tx: Transaction, learner: int, attempt: str, id: str) -> None:
    tx.exec(delete(PhotoRow).filter_by(learner_id=learner, attempt=attempt, id=id))


def jpeg(tx: Transaction, learner: int, attempt: str, id: str) -> bytes | None:
    return tx.exec(select(PhotoRow.jpeg).filter_by(learner_id=learner, attempt=attempt, id=id)).first()


def of_attempt(tx: Transaction, learner: int, attempt: str) -> list[Listed]:
    query = select(PhotoRow.id, PhotoRow.width, PhotoRow.height).filter_by(learner_id=learner, attempt=attempt)
    return [Listed(*row) for row in tx.exec(query.order_by(col(PhotoRow.added_at)))]
