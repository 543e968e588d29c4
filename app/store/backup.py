"""One file with the whole database and the own cards, safe to make while the server runs."""

import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from app.settings import Settings
from app.store import archive
from app.store.errors import DataError
from app.store.inspection import check_thoroughly, read_only, schema_of

SCRATCH = ".partial-"
LEDGER = ".ids.json"  # which card file holds which id; the only hidden file that is ours


def back_up(settings: Settings, target: Path, now: datetime) -> None:
    """The target appears whole or not at all, and only its owner can read it."""
    if schema_of(settings.database) is None:
        raise DataError(f"There is nothing to back up in {settings.data_dir}. Check --data-dir.")
    _check_target(settings, target)
    archive.require_room(target.parent, 2 * settings.database.stat().st_size)
    with TemporaryDirectory(prefix=SCRATCH, dir=target.parent) as scratch:
        snapshot, packed = Path(scratch, settings.database.name), Path(scratch, "backup.zip")
        with read_only(settings.database) as db:
            db.execute("VACUUM INTO ?", [str(snapshot)])
        check_thoroughly(snapshot)
        packed.touch(0o600)
        with packed.open("wb") as file, archive.writing(file, "backup", now) as written:
            written.write(snapshot, snapshot.name)
            cards = settings.own_cards
            archive.add_cards(written, cards, [*archive.card_files(cards), *cards.glob(LEDGER)])
        archive.flush(packed)
        packed.replace(target)


def sweep(folder: Path) -> None:
    """Remove the scratch folders of a process that was killed."""
    for abandoned in folder.glob(f"{SCRATCH}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def _check_target(settings: Settings, target: Path) -> None:
    if target.resolve().is_relative_to(settings.own_cards.resolve()):
        raise DataError("A backup cannot be kept among the cards that it holds. Choose another folder.")
    if target.exists() and not (target.is_file() and _is_replaceable(target)):
        raise DataError(f"{target} exists and is not a backup, so it will not be replaced. Choose another name.")


def _is_replaceable(file: Path) -> bool:
    if file.name.startswith(Settings(file.parent).database.name):
        return False
    try:
        with archive.reading(file, "backup"):
            return True
    except DataError:
        return file.stat().st_size == 0
