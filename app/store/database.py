"""SQLite, set up so that no acknowledged write is lost."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import URL, Engine, event
from sqlmodel import Session, create_engine

Transaction = Session


def open_engine(path: Path, begin: str, *pragmas: str, **pool: Any) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": 5},
        json_serializer=lambda value: to_json(value).decode(),
        json_deserializer=from_json,
        **pool,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        # The driver's own transactions begin only at the first write, which loses updates.
        connection.isolation_level = None
        for pragma in ("journal_mode=WAL", "synchronous=FULL", *pragmas):
            connection.execute(f"PRAGMA {pragma}")

    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Writers queue for one connection instead of polling SQLite's lock, so `write` must never be nested.
        self._writer = open_engine(path, "BEGIN IMMEDIATE", "foreign_keys=ON", pool_size=1, max_overflow=0)
        self._reader = open_engine(path, "BEGIN", "query_only=ON", max_overflow=-1)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Commits on leaving the block, and so before any reply is sent."""
        with Session(self._writer) as session, session.begin():
            yield session

    def read(self) -> Transaction:
        return Session(self._reader)

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()
