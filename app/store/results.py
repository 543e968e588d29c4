"""Results of practice that never moves a standing: problems, questions and blocks of a formula sheet."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Index, String, func
from sqlmodel import Field, col, select

from app.store.database import Transaction
from app.store.learners import Owned

Kind = Literal["problem", "question", "block"]


class Result(Owned):
    id: str = Field(primary_key=True)
    kind: Kind = Field(sa_type=String)
    owner: str  # a card's id, or a sheet's path
    item: str
    at: datetime
    score: int
    out_of: int
    slip: str = ""  # the message of the slip that a wrong answer matched

    @property
    def is_full(self) -> bool:
        return self.score == self.out_of


class ResultRow(Result, table=True):
    __tablename__ = "result"
    __table_args__ = (Index("result_by_time", "learner_id", "kind", "at"),)


def save(tx: Transaction, result: Result) -> None:
    tx.merge(ResultRow(**dict(result)))


def latest_slips(tx: Transaction, learner: int, count: int) -> list[Result]:
    query = select(ResultRow).where(ResultRow.learner_id == learner, ResultRow.kind == "problem", ResultRow.slip != "")
    rows = tx.connection().execute(query.order_by(col(ResultRow.at).desc()).limit(count))
    return [Result(**row) for row in rows.mappings()]


def last_of_each(tx: Transaction, learner: int, kind: Kind) -> dict[tuple[str, str], Result]:
    """The latest result by owner and item."""
    # Beside max(), SQLite takes the other columns from the row that holds the maximum.
    query = select(ResultRow, func.max(ResultRow.at)).where(ResultRow.learner_id == learner, ResultRow.kind == kind)
    rows = tx.connection().execute(query.group_by(ResultRow.owner, ResultRow.item))
    return {(row["owner"], row["item"]): Result(**row) for row in rows.mappings()}
