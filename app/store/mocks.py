"""Mock interviews. Each round of one is an attempt."""

from datetime import datetime

from sqlalchemy import JSON
from sqlmodel import Field, col, select

from app.store.database import Transaction
from app.store.learners import Owned


class Mock(Owned):
    id: str = Field(primary_key=True)
    minutes: int
    cards: list[str] = Field(sa_type=JSON)
    started_at: datetime
    ended_at: datetime | None = None


class MockRow(Mock, table=True):
    __tablename__ = "mock"


def save(tx: Transaction, mock: Mock) -> None:
    tx.merge(MockRow(**dict(mock)))


def get(tx: Transaction, learner: int, id: str) -> Mock | None:
    row = tx.get(MockRow, (learner, id))
    return row and Mock.model_validate(row)


def latest(tx: Transaction, learner: int, count: int | None) -> list[Mock]:
    """Latest first, except that one still running comes before all."""
    query = select(MockRow).where(MockRow.learner_id == learner).limit(count)
    query = query.order_by(col(MockRow.ended_at).is_not(None), col(MockRow.started_at).desc())
    return [Mock.model_validate(row) for row in tx.exec(query)]
