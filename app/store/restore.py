"""Putting a backup in place of the present data, which is set aside and never deleted."""

import os
import shutil
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from app.settings import Settings
from app.store import archive, automatic, data_dir
from app.store.accounts import end_all_access
from app.store.backup import LEDGER, SCRATCH
from app.store.database import Database
from app.store.errors import DataError, Unusable
from app.store.inspection import check_thoroughly, schema_of
from app.store.upgrade import upgrade


class Restored(NamedTuple):
    made_at: datetime
    set_aside: Path | None  # a data directory in its own right


def restore(settings: Settings, source: Path, now: datetime) -> Restored:
    with archive.reading(source, "backup") as (opened, manifest), data_dir.lock(settings):
        archive.require_room(settings.data_dir, archive.unpacked_size(opened))
        with TemporaryDirectory(prefix=SCRATCH, dir=settings.data_dir) as scratch:
            staged = Settings(Path(scratch))
            for entry in opened.infolist():
                if entry.filename == staged.database.name or entry.filename.startswith(archive.CARDS):
                    path = Path(opened.extract(entry, scratch))
                    if path.is_file():
                        archive.flush(path)
                    os.utime(path, (time.time(), time.mktime((*entry.date_time, 0, 0, -1))))
            _make_ready(staged.database)
            set_aside = _set_aside(settings, now)
            _move(staged, settings)
    return Restored(manifest.made_at, set_aside)


def _make_ready(path: Path) -> None:
    try:
        if schema_of(path) is None:
            raise Unusable("It has no database.")
        check_thoroughly(path)
    except Unusable as error:
        raise DataError(f"This backup cannot be restored. {error} Nothing was changed; try another.") from None
    path.chmod(0o600)
    upgrade(path)
    db = Database(path)
    try:
        with db.write() as tx:
            end_all_access(tx)
    finally:
        db.close()


def _set_aside(settings: Settings, now: datetime) -> Path | None:
    if not _contents(settings):
        return None
    folder = Path(mkdtemp(prefix=f"before-restore-{automatic.stamp(now)}-", dir=settings.data_dir))
    _move(settings, Settings(folder))
    return folder


def _contents(settings: Settings) -> list[Path]:
    """The database comes after its log. The cards folder may be a mount or a link, so only what it holds moves."""
    database = sorted(settings.data_dir.glob(f"{settings.database.name}*"), reverse=True)
    return [*settings.own_cards.glob("[!.]*"), *settings.own_cards.glob(LEDGER), *database]


def _move(source: Settings, target: Settings) -> None:
    """All or nothing."""
    target.own_cards.mkdir(exist_ok=True)
    moved: list[tuple[Path, Path]] = []
    try:
        for old in _contents(source):
            new = target.data_dir / old.relative_to(source.data_dir)
            if old.is_symlink() and not old.resolve().is_relative_to(source.own_cards.resolve()):
                new.symlink_to(old.resolve(), old.is_dir())  # a relative link would dangle in its new place
                old.unlink()
            else:
                shutil.move(old, new)
            moved.append((old, new))
    except BaseException:
        for old, new in reversed(moved):
            shutil.move(new, old)
        raise
