"""Moving one learner's records in bulk: out of the database, into a scratch one, and from there into another."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import insert, select
from sqlmodel import SQLModel, col

from app.store.accounts import CREDENTIAL_TABLES
from app.store.attempt import Attempt
from app.store.attempts import AttemptRow
from app.store.database import Database, Transaction
from app.store.drafts import Draft, DraftRow
from app.store.ink import Ink, InkRow
from app.store.learners import LearnerRow, Owned
from app.store.mocks import Mock, MockRow
from app.store.photos import Photo, PhotoRow
from app.store.results import Result, ResultRow
from app.store.revisions import RevisionRow


class Revision(Owned):
    id: str
    path: str
    text: str


class Table(NamedTuple):
    record: type[Owned]
    row: type[Owned]
    longest_kb: int  # one record, as JSON


# Parents come before their children.
TABLES = {
    "revision": Table(Revision, RevisionRow, 2048),
    "mock": Table(Mock, MockRow, 256),
    "attempt": Table(Attempt, AttemptRow, 256),
    "result": Table(Result, ResultRow, 256),
    "ink": Table(Ink, InkRow, 1024),
    "draft": Table(Draft, DraftRow, 1024),
    "photo": Table(Photo, PhotoRow, 1),
}
WORK = ("ink", "draft", "photo")
# A learner's preferences travel on their own, and stamps are made afresh.
LEFT_OUT = ("learner", "history_stamp", *CREDENTIAL_TABLES)


def records(tx: Transaction, learner: int, name: str) -> Iterator[dict[str, Any]]:
    table = SQLModel.metadata.tables[name]
    query = select(*(column for column in table.c if column.name != "learner_id"))
    query = query.where(table.c.learner_id == learner).order_by(*table.primary_key)
    if name == "revision":
        query = query.where(table.c.id.in_(select(col(AttemptRow.revision)).filter_by(learner_id=learner)))
    return map(dict, tx.connection().execute(query).mappings())


@contextmanager
def scratch_database(beside: Path, learner: int) -> Iterator[Database]:
    """Empty, but with the real keys and indexes, so that it refuses what the real one would."""
    with TemporaryDirectory(dir=beside.parent) as folder, closing(Database(Path(folder, "scratch.db"))) as db:
        with db.write() as tx:
            SQLModel.metadata.create_all(tx.connection())
            tx.add(LearnerRow(id=learner, preferences={}))
        yield db


def add(tx: Transaction, name: str, batch: Sequence[Owned]) -> None:
    tx.connection().execute(insert(TABLES[name].row), [vars(record) for record in batch])


class Outline(NamedTuple):
    id: str
    card: str
    state: str
    revision: str
    mock: str | None


def outlines(tx: Transaction, learner: int) -> list[Outline]:
    """Of every attempt, in any state."""
    query = select(*(getattr(AttemptRow, name) for name in Outline._fields)).filter_by(learner_id=learner)
    return list(map(Outline._make, tx.connection().execute(query)))


def copy(source: Transaction, target: Transaction, name: str, column: str = "", among: Collection[str] = ()) -> int:
    """Add the rows that the target lacks, and count them. They pass undecoded, as other writers are waiting."""
    columns = SQLModel.metadata.tables[name].c.keys()
    listed, places = ", ".join(f'"{each}"' for each in columns), ", ".join("?" * len(columns))
    only = f"WHERE {column} IN (SELECT value FROM json_each(?))" if column else ""
    arguments = (to_json(list(among)).decode(),) if column else ()
    found = source.connection().exec_driver_sql(f"SELECT {listed} FROM {name} {only}", arguments)
    statement = f"INSERT INTO {name} ({listed}) VALUES ({places}) ON CONFLICT DO NOTHING"
    batches = found.partitions(1 if name == "photo" else 50)
    return sum(target.connection().exec_driver_sql(statement, list(map(tuple, rows))).rowcount for rows in batches)
