"""Brings a database to the present schema, in one transaction."""

from pathlib import Path

from alembic import command
from alembic.config import Config

from app.paths import MIGRATIONS
from app.store.database import open_engine


def upgrade(path: Path, revision: str = "head") -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    # With foreign keys on, rebuilding a parent table would delete its children.
    engine = open_engine(path, "BEGIN IMMEDIATE", "foreign_keys=OFF")
    try:
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, revision)
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise RuntimeError("A migration broke a foreign key, so it was undone.")
    finally:
        engine.dispose()
