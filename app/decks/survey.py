"""Checks the learner's own files a few at a time, so that no page waits for all of them."""

from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from app.decks.findings import check, is_inspected
from app.decks.model import Fault

if TYPE_CHECKING:
    from app.decks.catalog import Catalog

_GLANCE_SECONDS = 0.01


class Report(NamedTuple):
    files: dict[str, list[Fault]]  # by path within the cards folder, errors first
    unchecked: int


class Survey:
    def __init__(self, catalog: "Catalog") -> None:
        self._catalog = catalog
        self._lock = Lock()
        self._faults = list(catalog.faults)
        self._paths = {file: str(path) for path, file in catalog.own.items()}
        own = [source for source in catalog.sources.values() if catalog.is_own(source)]
        # Taken from the end, so what is already known comes first.
        self._waiting = sorted(own, key=lambda source: is_inspected(catalog, source))

    def so_far(self) -> Report:
        """What can be told without typesetting anything."""
        return self._advance(_GLANCE_SECONDS, may_inspect=False)

    def advance(self, seconds: float) -> Report:
        """Go on for this long, and then to the end of the file in hand."""
        return self._advance(seconds, may_inspect=True)

    def _advance(self, seconds: float, *, may_inspect: bool) -> Report:
        deadline = monotonic() + seconds
        # While another request is at work, this one reports what there is.
        if self._lock.acquire(blocking=False):
            try:
                while self._waiting and (may_inspect or is_inspected(self._catalog, self._waiting[-1])):
                    source = self._waiting[-1]
                    self._faults += [
                        Fault(self._catalog.own[source.path], *each) for each in check(self._catalog, source)
                    ]
                    self._waiting.pop()
                    if monotonic() > deadline:
                        break
            finally:
                self._lock.release()
        unchecked = len(self._waiting)
        files: dict[str, list[Fault]] = {}
        for fault in sorted(self._faults, key=lambda fault: (not fault.is_error, str(fault.file), fault.line)):
            files.setdefault(self._paths.get(fault.file, str(fault.file)), []).append(fault)
        return Report(files, unchecked)
