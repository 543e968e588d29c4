"""Storing and finding attempts."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Index, func, text
from sqlalchemy import select as select_columns
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, col, select

from app.protocol.rules import Mark
from app.store.attempt import Attempt, Kind, State
from app.store.database import Transaction
from app.store.learners import Owned

# SQLite uses a partial index only for a query that spells out the same condition.
_UNFINISHED = text("state IN ('running', 'revealed')")


class AttemptRow(Attempt, table=True):
    __tablename__ = "attempt"
    __table_args__ = (
        Index("attempt_by_card", "learner_id", "card", "finished_at"),
        Index("attempt_by_time", "learner_id", "finished_at"),
        Index("attempt_by_mock", "learner_id", "mock"),
        Index("attempt_unfinished", "learner_id", "card", unique=True, sqlite_where=_UNFINISHED),
    )


class StampRow(Owned, table=True):
    """Changes whenever a card's attempts do, so that a standing can be kept until then."""

    __tablename__ = "history_stamp"

    card: str = Field(primary_key=True)
    stamp: int


class Brief(NamedTuple):
    """The little of an attempt that a standing needs. Long histories are read in this form."""

    id: str
    card: str
    kind: Kind
    state: State
    timezone: str
    finished_at: datetime
    graded_at: datetime | None
    seconds: int
    limit_seconds: int
    marks: list[Mark]


def save(tx: Transaction, attempt: Attempt) -> None:
    tx.merge(AttemptRow(**dict(attempt)))
    restamp(tx, attempt.learner_id, attempt.card)


def delete(tx: Transaction, attempt: Attempt) -> None:
    tx.delete(tx.get_one(AttemptRow, (attempt.learner_id, attempt.id)))
    tx.flush()
    restamp(tx, attempt.learner_id, attempt.card)


def restamp(tx: Transaction, learner: int, card: str) -> None:
    first = insert(StampRow).values(learner_id=learner, card=card, stamp=1)
    tx.exec(first.on_conflict_do_update(set_={"stamp": col(StampRow.stamp) + 1}))


def stamps(tx: Transaction, learner: int) -> dict[str, int]:
    return dict(tx.exec(select(StampRow.card, StampRow.stamp).where(StampRow.learner_id == learner)).all())


def get(tx: Transaction, learner: int, id: str) -> Attempt | None:
    return next(iter(with_ids(tx, learner, [id])), None)


def with_ids(tx: Transaction, learner: int, ids: Collection[str]) -> list[Attempt]:
    return _find(tx, learner, col(AttemptRow.id).in_(ids))


def unfinished(tx: Transaction, learner: int) -> list[Attempt]:
    return sorted(_find(tx, learner, _UNFINISHED), key=lambda attempt: attempt.started_at, reverse=True)


def of_mock(tx: Transaction, learner: int, mock: str) -> list[Attempt]:
    return _find(tx, learner, AttemptRow.mock == mock)


def of_card(tx: Transaction, learner: int, card: str) -> list[Attempt]:
    """A card's graded attempts of every kind, latest first."""
    return _find(tx, learner, AttemptRow.card == card, AttemptRow.state == "graded", order=_latest_first())


def last_note(tx: Transaction, learner: int, card: str) -> str:
    query = select(AttemptRow.note).where(AttemptRow.learner_id == learner, AttemptRow.card == card)
    return tx.exec(query.where(AttemptRow.note != "").order_by(_latest_first()).limit(1)).first() or ""


def latest_ids(tx: Transaction, learner: int, count: int, kinds: Sequence[Kind]) -> Sequence[str]:
    query = select(AttemptRow.id).where(AttemptRow.learner_id == learner, AttemptRow.state == "graded")
    return tx.exec(query.where(col(AttemptRow.kind).in_(kinds)).order_by(_latest_first()).limit(count)).all()


def has_met_a_number(tx: Transaction, learner: int, card: str) -> bool:
    query = select(AttemptRow.id).where(AttemptRow.learner_id == learner, AttemptRow.card == card)
    query = query.where(AttemptRow.state == "graded", func.json_type(AttemptRow.number) == "object")
    return tx.exec(query.limit(1)).first() is not None


def briefs(tx: Transaction, learner: int) -> list[Brief]:
    return _briefs(tx, learner, order=col(AttemptRow.finished_at))


def briefs_of(tx: Transaction, learner: int, cards: Collection[str]) -> list[Brief]:
    return _briefs(tx, learner, col(AttemptRow.card).in_(cards))


def briefs_since(tx: Transaction, learner: int, moment: datetime) -> list[Brief]:
    return _briefs(tx, learner, col(AttemptRow.finished_at) >= moment, order=col(AttemptRow.finished_at))


def briefs_before(tx: Transaction, learner: int, moment: datetime, count: int) -> list[Brief]:
    return _briefs(tx, learner, col(AttemptRow.finished_at) < moment, order=_latest_first(), count=count)


def _briefs(tx: Transaction, learner: int, *where: Any, order: Any = None, count: int | None = None) -> list[Brief]:
    query = select_columns(*(getattr(AttemptRow, name) for name in Brief._fields))
    query = query.where(col(AttemptRow.learner_id) == learner, col(AttemptRow.finished_at).is_not(None), *where)
    return list(map(Brief._make, tx.connection().execute(query.order_by(order).limit(count)).all()))


def _latest_first() -> ColumnElement[Any]:
    return col(AttemptRow.finished_at).desc()


def _find(tx: Transaction, learner: int, *where: Any, order: Any = None) -> list[Attempt]:
    tx.flush()
    query = select(AttemptRow).where(AttemptRow.learner_id == learner, *where).order_by(order)
    return [Attempt(**row) for row in tx.connection().execute(query).mappings()]
