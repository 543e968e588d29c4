"""Backups that nobody has to ask for: daily, and before each migration. They thin out with age."""

import logging
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from app.settings import Clock, Settings
from app.store.backup import back_up, sweep
from app.store.errors import DataError

Reason = Literal["daily", "upgrade"]

# The latest daily backup stays from each of this many days, weeks and months that have one.
_PERIODS = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 6}
_UPGRADES_KEPT = 3
_STAMP = "%Y-%m-%dT%H%M%SZ"
_RETRY_AFTER = timedelta(hours=1)
_log = logging.getLogger(__name__)


class Kept(NamedTuple):
    at: datetime
    reason: Reason
    path: Path


def folder_of(settings: Settings) -> Path:
    return settings.data_dir / "backups"


def stamp(now: datetime) -> str:
    return now.astimezone(UTC).strftime(_STAMP)


def kept(settings: Settings) -> list[Kept]:
    """Latest first. A file with any other kind of name is not ours to count or remove."""
    found = []
    reason: Reason
    for reason in ("daily", "upgrade"):
        for path in folder_of(settings).glob(f"*-{reason}.zip"):
            with suppress(ValueError):
                at = datetime.strptime(path.name, f"{_STAMP}-{reason}.zip").replace(tzinfo=UTC)
                found.append(Kept(at, reason, path))
    return sorted(found, reverse=True)


def take(settings: Settings, now: datetime, reason: Reason) -> None:
    """For whoever holds the directory's lock. Nothing is thinned until the new backup is whole."""
    folder = folder_of(settings)
    folder.mkdir(0o700, exist_ok=True)
    sweep(folder)
    back_up(settings, folder / f"{stamp(now)}-{reason}.zip", now)
    # Backups dated ahead, by a clock that was wrong, must not crowd out the true ones.
    for old in surplus([each for each in kept(settings) if each.at <= now]):
        old.path.unlink()


def surplus(latest_first: list[Kept]) -> set[Kept]:
    wanted = [each for each in latest_first if each.reason == "upgrade"][:_UPGRADES_KEPT]
    for period, count in _PERIODS.items():
        latest: dict[str, Kept] = {}
        for each in latest_first:
            if each.reason == "daily":
                latest.setdefault(each.at.strftime(period), each)
        wanted += list(latest.values())[:count]
    return set(latest_first).difference(wanted)


class DailyBackups:
    """Looks at the clock every few seconds, since a long sleep would miss the hours that a laptop spends shut."""

    def __init__(self, settings: Settings, clock: Clock, pause_seconds: float = 10) -> None:
        self.failure = ""  # why the last try failed, if it did
        self._settings, self._clock, self._pause_seconds = settings, clock, pause_seconds
        self._failed_at: datetime | None = None
        self._stopped = threading.Event()

    def start(self) -> None:
        # A backup may be cut off at any point, so stopping never waits for one.
        threading.Thread(target=self._run, name="daily backups", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(self._pause_seconds):
            self.take_if_due()

    def take_if_due(self) -> None:
        now = self._clock().astimezone(UTC)
        if self._failed_at and abs(now - self._failed_at) < _RETRY_AFTER:
            return
        try:
            if not any(each.reason == "daily" and each.at.date() == now.date() for each in kept(self._settings)):
                take(self._settings, now, "daily")
            self.failure, self._failed_at = "", None
        except Exception as error:  # whatever it was, tomorrow's backup must still be tried
            self.failure, self._failed_at = str(error), now
            _log.error("The daily backup failed: %s", error, exc_info=not isinstance(error, DataError | OSError))
