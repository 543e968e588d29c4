"""Each card's standing, computed from its attempts and kept until they change."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from app.protocol.rules import is_clean
from app.protocol.standing import Outcome, Sighting, Standing, standing
from app.store import attempts
from app.store.attempt import COUNTING, Attempt
from app.store.database import Database, Transaction

RECENT = 200


@dataclass(frozen=True, slots=True)
class History:
    standing: Standing = field(default_factory=Standing)
    cause: Attempt | None = None  # the attempt that set the due date
    days: tuple[date, ...] = ()  # the study day of each graded attempt
    stamp: int = 0


UNTRIED = History()


class Histories:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._kept: dict[int, dict[str, History]] = {}
        self._recent: dict[int, tuple[dict[str, History], list[Attempt]]] = {}

    def of(self, learner: int) -> dict[str, History]:
        """By card id, for every card that the learner has begun, whether or not its file is still there."""
        with self._db.read() as tx:
            stamps = attempts.stamps(tx, learner)
            kept = self._kept.get(learner, {})
            stale = {card: stamp for card, stamp in stamps.items() if kept.get(card, UNTRIED).stamp != stamp}
            if stale:
                kept = self._kept[learner] = kept | _compute(tx, learner, stale)
        return kept

    def recent(self, learner: int) -> list[Attempt]:
        """The latest attempts that could mark a card, whole, latest first."""
        histories = self.of(learner)
        as_of, found = self._recent.get(learner, ({}, []))
        if as_of is not histories:
            known = {each.id: each for each in found if as_of.get(each.card) is histories.get(each.card)}
            with self._db.read() as tx:
                ids = attempts.latest_ids(tx, learner, RECENT, (*COUNTING, "mock"))
                known |= {each.id: each for each in attempts.with_ids(tx, learner, set(ids) - known.keys())}
            found = [known[id] for id in ids]
            self._recent[learner] = histories, found
        return found


def _compute(tx: Transaction, learner: int, stamps: dict[str, int]) -> dict[str, History]:
    sightings: dict[str, list[Sighting]] = defaultdict(list)
    days: dict[str, list[date]] = defaultdict(list)
    for brief in attempts.briefs_of(tx, learner, stamps):
        seen = list(_sightings(brief))
        sightings[brief.card] += seen
        if brief.state == "graded":
            days[brief.card].append(seen[0].day)
    standings = {card: standing(sightings[card]) for card in stamps}
    cause_ids = [each.cause.attempt for each in standings.values() if each.cause]
    causes = {attempt.card: attempt for attempt in attempts.with_ids(tx, learner, cause_ids)}
    return {card: History(standings[card], causes.get(card), tuple(days[card]), stamps[card]) for card in stamps}


def _sightings(brief: attempts.Brief) -> Iterator[Sighting]:
    zone = ZoneInfo(brief.timezone)
    yield Sighting(brief.finished_at, zone, outcome(brief), brief.id)
    for moment in brief.seen_at:
        yield Sighting(datetime.fromisoformat(moment).astimezone(UTC), zone, "seen")


def outcome(attempt: Attempt | attempts.Brief) -> Outcome:
    if attempt.state != "graded":
        return "seen"
    if attempt.kind in COUNTING:
        return "clean" if is_clean(attempt.marks, attempt.seconds, attempt.limit_seconds) else "marked"
    missed_a_step = "slipped" in attempt.marks or "stalled" in attempt.marks
    return "marked" if attempt.kind == "mock" and missed_a_step else "seen"
