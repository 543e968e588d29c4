"""Secrets that stand for a learner: sign-ins, tokens and one-time links. Only a digest of each is stored."""

from datetime import datetime
from typing import Literal

from sqlalchemy import String, bindparam
from sqlmodel import Field, col, delete, select, update

from app.store.database import Transaction
from app.store.learners import Owned

Kind = Literal["sign_in", "api", "feed", "device_link", "password_link"]


class Key(Owned):
    digest: str = Field(primary_key=True, unique=True, index=True)
    kind: Kind = Field(sa_type=String)
    label: str
    made_at: datetime
    used_at: datetime | None = None
    expires_at: datetime | None = None

    def is_live(self, now: datetime) -> bool:
        return self.expires_at is None or now < self.expires_at


class KeyRow(Key, table=True):
    __tablename__ = "access_key"


# Every request runs this, so it is built once.
_BY_DIGEST = select(KeyRow).where(KeyRow.digest == bindparam("digest"))


def add(tx: Transaction, key: Key) -> None:
    tx.exec(delete(KeyRow).where(col(KeyRow.expires_at) <= key.made_at))
    tx.add(KeyRow(**dict(key)))


def get(tx: Transaction, digest: str) -> Key | None:
    row = tx.connection().execute(_BY_DIGEST, {"digest": digest}).first()
    return Key.model_construct(**row._asdict()) if row else None


def of(tx: Transaction, learner: int) -> list[Key]:
    """Latest first."""
    rows = tx.exec(select(KeyRow).where(KeyRow.learner_id == learner).order_by(col(KeyRow.made_at).desc()))
    return [Key.model_validate(row) for row in rows]


def note_use(tx: Transaction, digest: str, at: datetime, expires_at: datetime | None) -> None:
    tx.exec(update(KeyRow).where(col(KeyRow.digest) == digest).values(used_at=at, expires_at=expires_at))


def remove(tx: Transaction, learner: int, digest: str) -> None:
    tx.exec(delete(KeyRow).filter_by(learner_id=learner, digest=digest))


def remove_kind(tx: Transaction, learner: int, kind: Kind) -> None:
    tx.exec(delete(KeyRow).filter_by(learner_id=learner, kind=kind))


def remove_all(tx: Transaction, learner: int) -> None:
    tx.exec(delete(KeyRow).filter_by(learner_id=learner))
