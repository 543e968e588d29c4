"""The names and password hashes that learners sign in with."""

from sqlmodel import col, delete, select

from app.store.database import Transaction
from app.store.guesses import GuessesRow
from app.store.keys import KeyRow
from app.store.learners import OWNER, LearnerRow, Owned

CREDENTIAL_TABLES = ("account", "access_key", "guesses")


class Account(Owned):
    name: str
    password_hash: str | None = None  # None until a study partner takes up their invitation


class AccountRow(Account, table=True):
    __tablename__ = "account"


# Without sign-in every request runs this, so it is built once.
_OWNERS_NAME = select(AccountRow.name).where(AccountRow.learner_id == OWNER)


def is_claimed(tx: Transaction) -> bool:
    return tx.connection().execute(_OWNERS_NAME).first() is not None


def get(tx: Transaction, learner: int) -> Account | None:
    row = tx.get(AccountRow, learner)
    return row and Account.model_validate(row)


def everyone(tx: Transaction) -> list[Account]:
    return [Account.model_validate(row) for row in tx.exec(select(AccountRow).order_by(col(AccountRow.learner_id)))]


def named(tx: Transaction, name: str) -> Account | None:
    """In any letter case. SQLite folds only ASCII, so the names are compared here."""
    return next((account for account in everyone(tx) if account.name.casefold() == name.casefold()), None)


def save(tx: Transaction, account: Account) -> None:
    tx.merge(AccountRow(**dict(account)))


def add_learner(tx: Transaction, name: str) -> Account:
    learner = LearnerRow(preferences={})
    tx.add(learner)
    tx.flush()
    account = Account.model_validate({"learner_id": learner.id, "name": name})
    save(tx, account)
    return account


def remove_learner(tx: Transaction, learner: int) -> None:
    """Everything of theirs goes too."""
    tx.exec(delete(LearnerRow).filter_by(id=learner))


def end_all_access(tx: Transaction) -> None:
    """End everyone's sign-ins, tokens and one-time links. Passwords stay."""
    tx.exec(delete(KeyRow))
    tx.exec(delete(GuessesRow))
