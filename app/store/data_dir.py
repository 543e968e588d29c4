"""Opening a data directory: one process at a time, checked, and backed up before it is migrated."""

import shlex
from contextlib import ExitStack, suppress
from datetime import datetime

from filelock import FileLock, Timeout

from app.settings import Settings
from app.store import automatic
from app.store.backup import sweep
from app.store.errors import DataError, Unusable
from app.store.inspection import check_quickly, known_schemas, schema_of
from app.store.upgrade import upgrade


def lock(settings: Settings) -> ExitStack:
    """Held until it is closed or the process ends, however that happens."""
    settings.data_dir.mkdir(0o700, parents=True, exist_ok=True)
    held = ExitStack()
    try:
        held.enter_context(FileLock(settings.data_dir / "blankboard.lock", timeout=0, thread_local=False))
    except Timeout:
        raise DataError(
            f"Blankboard is already running on {settings.data_dir}. Stop it first, or choose another --data-dir."
        ) from None
    return held


def claim(settings: Settings, now: datetime) -> ExitStack:
    """Lock the directory and make it ready to serve. Closing the result lets it go."""
    with lock(settings) as held:
        try:
            _prepare(settings, now)
        except Unusable as error:
            raise DataError(f"{error} Nothing was changed.\n{_way_back(settings)}") from None
        return held.pop_all()


def bring_up_to_date(settings: Settings, now: datetime) -> None:
    """For a command that may run beside a server, and so takes the lock only if it has to migrate."""
    if schema_of(settings.database) != known_schemas()[-1]:
        claim(settings, now).close()


def _prepare(settings: Settings, now: datetime) -> None:
    schema = schema_of(settings.database)
    if schema:
        check_quickly(settings.database)
        with suppress(PermissionError):  # some shared folders have no modes
            settings.database.chmod(0o600)
    elif automatic.kept(settings):
        raise Unusable("The database is missing or empty, yet it has backups. To start afresh, move them away.")
    sweep(settings.data_dir)
    settings.own_cards.mkdir(exist_ok=True)
    if schema and schema != known_schemas()[-1]:
        try:
            automatic.take(settings, now, "upgrade")
        except Unusable:
            raise
        except DataError as error:
            raise DataError(f"The database must be backed up before it is upgraded. {error}") from None
    upgrade(settings.database)


def _way_back(settings: Settings) -> str:
    backups, folder = automatic.kept(settings), automatic.folder_of(settings)
    restore = f"blankboard restore --data-dir {shlex.quote(str(settings.data_dir))}"
    if not backups:
        return (
            f"There are no backups in {folder}. Move {settings.database} away to start afresh, or run: {restore} FILE"
        )
    listed = "".join(f"\n  {each.path.name}" for each in backups)
    return f"These backups are in {folder}:{listed}\nTo go back to one, run: {restore} {shlex.quote(str(folder))}/NAME"
