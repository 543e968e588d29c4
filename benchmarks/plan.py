"""Times the planner, and simulates learners who follow it or plain protocol order: python -m benchmarks.plan"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import fmean, median, stdev
from typing import NamedTuple
from zoneinfo import ZoneInfo

from app.protocol import packing
from app.protocol.plan import PlanCard, Wishes, plan, today
from app.protocol.standing import Outcome, Sighting, Standing, advance, standing, with_upkeep

STARS = (1, 1, 2, 2, 1, 2, 3, 2, 2, 3, 2, 2, 3, 2, 3, 3, 2, 1, 2)
MINUTES = {1: 7, 2: 10, 3: 14}
START = datetime(2027, 1, 4, 18, tzinfo=UTC)
ZONE = ZoneInfo("UTC")
DAY = timedelta(days=1)

LEARNERS = 60
SKIPS = 0.1  # the chance of missing a day
SLIPS = {1: 0.05, 2: 0.1, 3: 0.15}  # the chance of a mark on a card that is known


def deck(size: int, *, begun: bool = False) -> list[PlanCard]:
    """The built-in cards, repeated. If begun, two in three have a random history."""
    random = Random(0)
    outcomes: tuple[Outcome, ...] = ("clean", "clean", "marked")
    cards = []
    for place in range(size):
        attempts = random.randint(1, 4) if begun and place % 3 else 0
        history = [
            Sighting(START - DAY * random.uniform(1, 60), ZONE, random.choice(outcomes)) for _ in range(attempts)
        ]
        cards.append(PlanCard(str(place), MINUTES[STARS[place % 19]], standing(history), ("SEAT"[place % 4],), True))
    return cards


def wishes(days: int | None, minutes: int) -> Wishes:
    return Wishes(
        START, ZONE, minutes, None if days is None else START.date() + DAY * days, frozenset(), frozenset(), 0
    )


def milliseconds(function: Callable[[list[PlanCard], Wishes], object], cards: list[PlanCard], wanted: Wishes) -> float:
    """Processor time from cold caches, the best of three."""
    times = []
    for _ in range(3):
        packing._days_taken.cache_clear()
        packing._fullest.cache_clear()
        start = time.process_time()
        function(cards, wanted)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def timings() -> Iterable[Sequence[object]]:
    cases = [wishes(days, minutes) for days in (None, 7, 21, 35, 180, 730) for minutes in (15, 30, 120)]
    for size in (19, 1000):
        for begun in (False, True):
            cards = deck(size, begun=begun)
            whole = [milliseconds(plan, cards, case) for case in cases]
            first = [milliseconds(today, cards, case) for case in cases]
            figures = (median(whole), max(whole), max(first))
            yield f"{size:,}", "two in three begun" if begun else "all new", *(f"{ms:.1f}" for ms in figures)


@dataclass
class Memory:
    """What a simulated learner knows of one card. Each card has its own dice, so both orders meet the same luck."""

    stars: int
    prior: float
    dice: Random
    half_life: float = 7
    seen: int | None = None

    def chance(self, day: int) -> float:
        kept = 0 if self.seen is None else 0.5 ** ((day - self.seen) / self.half_life)
        return (1 - SLIPS[self.stars]) * (self.prior + (1 - self.prior) * kept)

    def attempt(self, day: int) -> Outcome:
        clean = self.dice.random() < self.chance(day)
        if self.seen is not None:
            self.half_life *= 1 + min(day - self.seen, 7) / 3.5
        self.seen = day
        return "clean" if clean else "marked"


class Result(NamedTuple):
    mastered: int
    seen: int
    days_since_seen: float
    clean_on_the_day: float


def simulate(seed: int, days: int, minutes: int, *, planned: bool) -> Result:
    random = Random(seed)
    prior = random.uniform(0.2, 0.8)
    cards = {card.id: card for card in deck(len(STARS))}
    memories = {id: Memory(stars, prior, Random(random.random())) for id, stars in zip(cards, STARS, strict=True)}
    for day in range(days):
        if random.random() < SKIPS:
            continue
        wanted = replace(wishes(days if planned else None, minutes), now=START + DAY * day)
        for entry in today(list(cards.values()), wanted).entries:
            card = cards[entry.card]
            after: Standing = advance(card.standing, Sighting(wanted.now, ZONE, memories[card.id].attempt(day)))
            cards[card.id] = replace(card, standing=with_upkeep(after))
    ages = [days - memory.seen for memory in memories.values() if memory.seen is not None]
    mastered = sum(card.standing.state == "mastered" for card in cards.values())
    return Result(mastered, len(ages), fmean(ages), sum(memory.chance(days) for memory in memories.values()))


def comparison() -> Iterable[Sequence[object]]:
    for days in (5, 10, 21, 42):
        for minutes in (20, 30, 60):
            ours, plain = (
                [simulate(seed, days, minutes, planned=planned) for seed in range(LEARNERS)]
                for planned in (True, False)
            )
            gains = [one.mastered - other.mastered for one, other in zip(ours, plain, strict=True)]
            gain = f"{fmean(gains):+.1f} ± {2 * stdev(gains) / LEARNERS**0.5:.1f}"
            columns = zip(zip(*ours, strict=True), zip(*plain, strict=True), strict=True)
            mastered, *others = (f"{fmean(one):.1f} / {fmean(other):.1f}" for one, other in columns)
            yield days, minutes, mastered, gain, *others


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, row)), "|")


def main() -> None:
    print("Timings, in milliseconds.\n")
    print_table(["Cards", "History", "Plan, median", "Plan, slowest", "Today, slowest"], timings())
    print(f"\nSimulation: means of {LEARNERS} learners, as plan / plain protocol order.\n")
    headings = ["Days", "Minutes", "Mastered", "Gain", "Cards seen", "Days since seen", "Clean on the day"]
    print_table(headings, comparison())


if __name__ == "__main__":
    main()
