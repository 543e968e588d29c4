"""Brings a database to the present schema, in one transaction."""

from pathlib import Path

from sqlalchemy.exc import DBAPIError

from app.paths import MIGRATIONS
from app.store.database import open_engine
from app.store.errors import DataError
from app.store.inspection import known_schemas, schema_of


def upgrade(path: Path, revision: str | None = None) -> None:
    """Makes the database if there is none. To back it up first, open its directory with `data_dir.claim`."""
    revision = revision or known_schemas()[-1]
    if schema_of(path) == revision:
        return
    if not path.exists():
        path.touch(0o600)  # SQLite gives its side files the same mode
    try:
        _migrate(path, revision)
    except DBAPIError as error:
        raise _undone(error.orig) from error


def _migrate(path: Path, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    # With foreign keys on, rebuilding a parent table would delete its children.
    engine = open_engine(path, "BEGIN IMMEDIATE", "foreign_keys=OFF")
    try:
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, revision)
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise _undone("a record would lose its parent")
    finally:
        engine.dispose()


def _undone(reason: object) -> DataError:
    return DataError(
        f"The database could not be upgraded ({reason}), so it is as it was. "
        "Check that the disk has room, or go back to the version of Blankboard that you had."
    )
