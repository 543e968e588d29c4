"""Recent wrong passwords, counted by the name that they were tried on, whether or not anyone has that name."""

from datetime import datetime

from sqlmodel import Field, SQLModel, col, delete

from app.store.database import Transaction


class Guesses(SQLModel):
    name_digest: str = Field(primary_key=True)  # people type their password into the name box
    count: int
    last_at: datetime


class GuessesRow(Guesses, table=True):
    __tablename__ = "guesses"


def get(tx: Transaction, name_digest: str) -> Guesses | None:
    row = tx.get(GuessesRow, name_digest)
    return row and Guesses.model_validate(row)


def save(tx: Transaction, guesses: Guesses) -> None:
    tx.merge(GuessesRow(**dict(guesses)))


def forget(tx: Transaction, name_digest: str) -> None:
    tx.exec(delete(GuessesRow).filter_by(name_digest=name_digest))


def forget_before(tx: Transaction, moment: datetime) -> None:
    tx.exec(delete(GuessesRow).where(col(GuessesRow.last_at) < moment))
