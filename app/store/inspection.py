"""Looking into a database without changing it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from app.paths import MIGRATIONS
from app.store.errors import DataError, Unusable

# These hold nearly all the bytes. In a large file, the daily backup reads them instead of each start.
_BULKY_TABLES = ("ink", "photo")
_SMALL_BYTES = 32 * 1024 * 1024
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def known_schemas() -> list[str]:
    """Oldest first. They are read from the file names, because Alembic is slow to import."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def is_damage(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None)) as db:
            yield db
    except sqlite3.Error as error:
        if is_damage(error):
            raise Unusable(f"The database is damaged ({error}).") from None
        raise DataError(f"The database cannot be used ({error}). Check the disk's room and permissions.") from None


def schema_of(path: Path) -> str | None:
    """None if the database has yet to be made."""
    if not path.exists():
        return None
    with read_only(path) as db:
        tables = _tables(db)
        if not tables:
            return None
        found = "alembic_version" in tables and db.execute("SELECT version_num FROM alembic_version").fetchone()
    if not found or "learner" not in tables:
        raise Unusable("The database is damaged, or is not Blankboard's.")
    if found[0] not in known_schemas():
        raise Unusable(f"The database is from a newer version of Blankboard (schema {found[0]}), so use that version.")
    return str(found[0])


def check_quickly(path: Path) -> None:
    with read_only(path) as db:
        if path.stat().st_size <= _SMALL_BYTES:
            _require_ok(db, "PRAGMA quick_check(1)")
        else:
            for table in _tables(db).difference(_BULKY_TABLES):
                _require_ok(db, "SELECT * FROM pragma_quick_check(?)", table)


def check_thoroughly(path: Path) -> None:
    with read_only(path) as db:
        _require_ok(db, "PRAGMA integrity_check(1)")
        if db.execute("PRAGMA foreign_key_check").fetchone():
            raise Unusable("The database is damaged (a record has lost its parent).")


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _require_ok(db: sqlite3.Connection, check: str, *arguments: str) -> None:
    (verdict,) = db.execute(check, arguments).fetchone()
    if verdict != "ok":
        raise Unusable(f"The database is damaged ({verdict.splitlines()[-1]}).")
