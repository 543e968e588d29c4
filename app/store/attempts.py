"""Storing and finding attempts."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Executable, Index, bindparam, func, text
from sqlalchemy import delete as remove
from sqlalchemy import select as select_columns
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, col, select
from sqlmodel.sql.sqltypes import UTCDateTime

from app.protocol.rules import Mark
from app.store.attempt import Attempt, Kind, State
from app.store.database import Transaction
from app.store.learners import LearnerRow, Owned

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
    seen_at: list[str]  # ISO 8601
    seconds: int
    limit_seconds: int
    marks: list[Mark]


# Building a query takes longer than running it, so those that a drill repeats are built once.
_IS_MINE = col(AttemptRow.learner_id) == bindparam("learner")
_IS_GRADED = col(AttemptRow.state) == "graded"
_IS_OF_CARD = col(AttemptRow.card) == bindparam("card")
_FINISH = col(AttemptRow.finished_at)
_MOMENT = bindparam("moment", type_=UTCDateTime())
_WHOLE = select(AttemptRow).where(_IS_MINE)
_BRIEF = select_columns(*(getattr(AttemptRow, name) for name in Brief._fields)).where(_IS_MINE, _FINISH.is_not(None))

_ADD = insert(AttemptRow)
_SAVE = _ADD.on_conflict_do_update(index_elements=["learner_id", "id"], set_=dict(_ADD.excluded))
_RESTAMP = insert(StampRow).on_conflict_do_update(set_={"stamp": col(StampRow.stamp) + 1})
_STAMPS = select(StampRow.card, StampRow.stamp).where(StampRow.learner_id == bindparam("learner"))
_WITH_ID = _WHOLE.where(AttemptRow.id == bindparam("id"))
_WITH_IDS = _WHOLE.where(col(AttemptRow.id).in_(bindparam("ids")))
_ALL_UNFINISHED = _WHOLE.where(_UNFINISHED)
_OF_CARD = _WHOLE.where(_IS_OF_CARD, _IS_GRADED).order_by(_FINISH.desc())
_NOTES = select(AttemptRow.note).where(_IS_MINE, _IS_OF_CARD, AttemptRow.note != "").order_by(_FINISH.desc())
_BRIEFS_OF = _BRIEF.where(col(AttemptRow.card).in_(bindparam("cards")))
_BRIEFS_SINCE = _BRIEF.where(_FINISH >= _MOMENT).order_by(_FINISH)
_BRIEFS_BEFORE = _BRIEF.where(_FINISH < _MOMENT).order_by(_FINISH.desc()).limit(bindparam("count"))


def save(tx: Transaction, attempt: Attempt) -> None:
    tx.connection().execute(_SAVE, dict(attempt))
    restamp(tx, attempt.learner_id, attempt.card)


def delete(tx: Transaction, attempt: Attempt) -> None:
    tx.exec(remove(AttemptRow).filter_by(learner_id=attempt.learner_id, id=attempt.id))
    restamp(tx, attempt.learner_id, attempt.card)


def discard(tx: Transaction, attempt: Attempt) -> None:
    """Its work goes. The row comes back, for a repeated request to find and to say when the answer was seen."""
    delete(tx, attempt)
    attempt.state = "discarded"
    save(tx, attempt)


def restamp(tx: Transaction, learner: int, card: str) -> None:
    tx.connection().execute(_RESTAMP, {"learner_id": learner, "card": card, "stamp": 1})


def stamps(tx: Transaction, learner: int) -> dict[str, int]:
    return dict(tx.connection().execute(_STAMPS, {"learner": learner}).all())


def get(tx: Transaction, learner: int, id: str) -> Attempt | None:
    return next(iter(_attempts(tx, _WITH_ID, learner=learner, id=id)), None)


def with_ids(tx: Transaction, learner: int, ids: Collection[str]) -> list[Attempt]:
    return _attempts(tx, _WITH_IDS, learner=learner, ids=list(ids))


def unfinished(tx: Transaction, learner: int) -> list[Attempt]:
    return sorted(_attempts(tx, _ALL_UNFINISHED, learner=learner), key=lambda each: each.started_at, reverse=True)


def of_mock(tx: Transaction, learner: int, mock: str) -> list[Attempt]:
    return _attempts(tx, _WHOLE.where(AttemptRow.mock == mock), learner=learner)


def of_card(tx: Transaction, learner: int, card: str) -> list[Attempt]:
    """A card's graded attempts of every kind, latest first."""
    return _attempts(tx, _OF_CARD, learner=learner, card=card)


def latest_by_anyone(tx: Transaction, card: str) -> Attempt | None:
    """Card files are shared, so a change of id touches every learner's history."""
    by_anyone = col(AttemptRow.learner_id).in_(select(LearnerRow.id))
    query = select(AttemptRow).where(by_anyone, _IS_OF_CARD, col(AttemptRow.state) != "discarded")
    return next(iter(_attempts(tx, query.order_by(_FINISH.desc()).limit(1), card=card)), None)


def last_note(tx: Transaction, learner: int, card: str) -> str:
    return tx.connection().execute(_NOTES, {"learner": learner, "card": card}).scalar() or ""


def latest_ids(tx: Transaction, learner: int, count: int, kinds: Sequence[Kind]) -> Sequence[str]:
    query = select(AttemptRow.id).where(_IS_MINE, _IS_GRADED, col(AttemptRow.kind).in_(kinds))
    return tx.exec(query.order_by(_FINISH.desc()).limit(count), params={"learner": learner}).all()


def has_met_a_number(tx: Transaction, learner: int, card: str) -> bool:
    has_number = func.json_type(AttemptRow.number) == "object"
    query = select(AttemptRow.id).where(_IS_MINE, _IS_OF_CARD, _IS_GRADED, has_number)
    return tx.exec(query.limit(1), params={"learner": learner, "card": card}).first() is not None


def briefs(tx: Transaction, learner: int) -> list[Brief]:
    return _briefs(tx, _BRIEF.order_by(_FINISH), learner=learner)


def briefs_of(tx: Transaction, learner: int, cards: Collection[str]) -> list[Brief]:
    return _briefs(tx, _BRIEFS_OF, learner=learner, cards=list(cards))


def briefs_since(tx: Transaction, learner: int, moment: datetime) -> list[Brief]:
    return _briefs(tx, _BRIEFS_SINCE, learner=learner, moment=moment)


def briefs_before(tx: Transaction, learner: int, moment: datetime, count: int) -> list[Brief]:
    return _briefs(tx, _BRIEFS_BEFORE, learner=learner, moment=moment, count=count)


def _briefs(tx: Transaction, query: Executable, **values: object) -> list[Brief]:
    return list(map(Brief._make, tx.connection().execute(query, values).all()))


def _attempts(tx: Transaction, query: Executable, **values: object) -> list[Attempt]:
    return [Attempt(**row) for row in tx.connection().execute(query, values).mappings()]
