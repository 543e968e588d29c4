"""The text of a card as an attempt met it, so that editing or removing the file breaks no attempt."""

from hashlib import sha256

from sqlmodel import Field

from app.store.database import Transaction
from app.store.learners import Owned


class RevisionRow(Owned, table=True):
    __tablename__ = "revision"

    id: str = Field(primary_key=True)
    path: str
    text: str


def keep(tx: Transaction, learner: int, path: str, text: str) -> str:
    id = sha256(f"{path}\n{text}".encode()).hexdigest()[:32]
    tx.merge(RevisionRow(learner_id=learner, id=id, path=path, text=text))
    return id


def get(tx: Transaction, learner: int, id: str) -> tuple[str, str]:
    """A revision's path and text."""
    row = tx.get_one(RevisionRow, (learner, id))
    return row.path, row.text
