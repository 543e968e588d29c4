"""A card's standing, as a fold over the times that its answer was seen."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

import fsrs

from app.protocol.rules import AFTER_A_MISS, AFTER_A_PASS, JUST_SEEN, MASTERY_STREAK, day_start, study_day

State = Literal["new", "marked", "passed", "mastered"]
Reason = Literal["48h", "week", "upkeep"]
Outcome = Literal["marked", "clean", "seen"]  # "seen" is practice that neither marks nor counts

_SCHEDULER = fsrs.Scheduler(enable_fuzzing=False)


class Sighting(NamedTuple):
    at: datetime  # in UTC, so that adding hours adds elapsed time
    zone: ZoneInfo
    outcome: Outcome
    attempt: str = ""

    @property
    def day(self) -> date:
        return study_day(self.at, self.zone)


@dataclass(frozen=True, slots=True)
class Memory:
    """FSRS's card after so many reviews, kept so that none is replayed twice."""

    reviews: int
    card: fsrs.Card = field(compare=False)


class Standing(NamedTuple):
    state: State = "new"
    streak: int = 0
    due_at: datetime | None = None
    due_reason: Reason | None = None
    cause: Sighting | None = None  # what set the due date
    last_seen: Sighting | None = None
    reviews: tuple[Sighting, ...] = ()  # those that marked or counted
    memory: Memory | None = None


def standing(sightings: Iterable[Sighting]) -> Standing:
    result = Standing()
    # At one instant a miss is read first, so that a tie never earns a count.
    for sighting in sorted(sightings, key=lambda each: (each.at, each.outcome == "clean", each.attempt)):
        result = advance(result, sighting)
    return with_upkeep(result)


def advance(before: Standing, sighting: Sighting) -> Standing:
    """The standing after one more sighting, leaving upkeep aside."""
    counts = sighting.outcome == "clean" and could_count(before, sighting.at, sighting.zone)
    if not counts and sighting.outcome != "marked":
        return before._replace(last_seen=sighting)
    record = sighting, (*before.reviews, sighting), before.memory
    if sighting.outcome == "marked":
        return Standing("marked", 0, sighting.at + AFTER_A_MISS, "48h", sighting, *record)
    streak = before.streak + 1
    state: State = "mastered" if streak >= MASTERY_STREAK else "passed"
    if before.state == "new" or (before.due_reason == "48h" and is_due(before, sighting.at, sighting.zone)):
        return Standing(state, streak, sighting.at + AFTER_A_PASS, "week", sighting, *record)
    if before.due_reason in (None, "upkeep") or is_due(before, sighting.at, sighting.zone):
        return Standing(state, streak, None, None, sighting, *record)
    return Standing(state, streak, before.due_at, before.due_reason, before.cause, *record)


def with_upkeep(owed: Standing) -> Standing:
    """A mastered card that owes nothing returns when FSRS says so."""
    if owed.state != "mastered" or owed.due_at is not None:
        return owed
    memory = owed.memory or Memory(0, fsrs.Card(card_id=1, due=owed.reviews[0].at))
    card = memory.card
    for review in owed.reviews[memory.reviews :]:
        rating = fsrs.Rating.Again if review.outcome == "marked" else fsrs.Rating.Good
        card, _ = _SCHEDULER.review_card(card, rating, review.at.astimezone(UTC))
    return owed._replace(due_at=card.due, due_reason="upkeep", memory=Memory(len(owed.reviews), card))


def is_due(card: Standing, at: datetime, zone: ZoneInfo) -> bool:
    """A card is due for the whole study day that holds its due time, and after it."""
    return card.due_at is not None and study_day(card.due_at, zone) <= study_day(at, zone)


def could_count(card: Standing, at: datetime, zone: ZoneInfo) -> bool:
    seen = card.last_seen
    return seen is None or (at - seen.at >= JUST_SEEN and study_day(at, zone) > seen.day)


def counts_from(card: Standing, zone: ZoneInfo) -> datetime | None:
    """The first moment at which a clean attempt could count; None for a card never seen."""
    seen = card.last_seen
    return seen and max(seen.at + JUST_SEEN, day_start(seen.day + timedelta(days=1), zone))
