"""The text of a card as an attempt met it, so that editing or removing the file breaks no attempt."""

from hashlib import sha256

from sqlalchemy import bindparam
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, select

from app.store.database import Transaction
from app.store.learners import Owned


class RevisionRow(Owned, table=True):
    __tablename__ = "revision"

    id: str = Field(primary_key=True)
    path: str
    text: str


_KEEP = insert(RevisionRow).on_conflict_do_nothing()
_GET = select(RevisionRow.path, RevisionRow.text).filter_by(learner_id=bindparam("learner"), id=bindparam("id"))


def keep(tx: Transaction, learner: int, path: str, text: str) -> str:
    id = sha256(f"{path}\n{text}".encode()).hexdigest()[:32]
    tx.connection().execute(_KEEP, {"learner_id": learner, "id": id, "path": path, "text": text})
    return id


def get(tx: Transaction, learner: int, id: str) -> tuple[str, str]:
    """A revision's path and text."""
    path, text = tx.connection().execute(_GET, {"learner": learner, "id": id}).one()
    return path, text
