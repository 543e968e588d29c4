"""The days left, and where clean attempts on those days would leave a card."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from typing import NamedTuple

from app.protocol.plan_model import PlanCard, Wishes
from app.protocol.rules import MASTERY_STREAK, day_start, study_day
from app.protocol.standing import Outcome, Sighting, Standing, advance, could_count, counts_from, with_upkeep

UNDATED_DAYS = 14
ONE_DAY = timedelta(days=1)


@dataclass(frozen=True, eq=False, slots=True)
class Stage:
    """A standing, read in study days."""

    standing: Standing
    needs: int  # clean attempts short of mastery
    due: date  # date.max if it owes nothing
    ready: date  # the first day on which an attempt could count
    is_new: bool


class Item(NamedTuple):
    """A card at one point of the plan."""

    place: int  # in the deck
    card: PlanCard
    stage: Stage


class Forecast:
    def __init__(self, wishes: Wishes) -> None:
        self.wishes = wishes
        self.today = study_day(wishes.now, wishes.zone)
        interview = wishes.interview_date
        self.interview = interview if interview and interview >= self.today else None
        length = max(1, (self.interview - self.today).days) if self.interview else UNDATED_DAYS
        self.days = [self.today + ONE_DAY * offset for offset in range(length)]
        self.working_days = [day for day in self.days if not wishes.is_off(day)]
        # Later attempts are placed mid-way through their study day, clear of clock changes and the 8-hour rule.
        self._midway = day_start(self.today, wishes.zone) + ONE_DAY / 2
        self._untried = self._stage(Standing())
        self._next: dict[tuple[Stage, date], Stage] = {}
        self._upkeep: dict[tuple[tuple[Outcome, timedelta], ...], timedelta] = {}

    def days_left(self, day: date) -> int:
        """Working days from this one on."""
        return len(self.working_days) - bisect_left(self.working_days, day)

    def with_days(self, items: Iterable[Item], day: date) -> list[Item]:
        """The unmastered cards that could be mastered from this day on, given all the minutes they want."""
        days = self.days_left(day)
        return [
            item
            for item in items
            if 0 < item.stage.needs <= (days if item.stage.ready <= day else self.days_left(item.stage.ready))
        ]

    def item(self, place: int, card: PlanCard, standing: Standing) -> Item:
        # A long history is slow to hash and is seldom shared, so only untried cards share a stage.
        return Item(place, card, self._untried if standing == self._untried.standing else self._stage(standing))

    def after(self, item: Item, day: date) -> Item:
        """The card after a clean attempt. Cards that share a history share the work of finding this."""
        stage = self._next.get((item.stage, day))
        if stage is None:
            at = self.wishes.now.astimezone(UTC) if day == self.today else self._midway + (day - self.today)
            standing = advance(item.stage.standing, Sighting(at, self.wishes.zone, "clean"))
            stage = self._next[item.stage, day] = self._stage(self._with_upkeep(standing), day + ONE_DAY)
        return Item(item.place, item.card, stage)

    def _stage(self, standing: Standing, ready: date | None = None) -> Stage:
        due = study_day(standing.due_at, self.wishes.zone) if standing.due_at else date.max
        needs = max(0, MASTERY_STREAK - standing.streak)
        return Stage(standing, needs, due, ready or self._ready(standing), standing.state == "new")

    def _ready(self, standing: Standing) -> date:
        now, zone = self.wishes.now, self.wishes.zone
        if could_count(standing, now, zone):
            return self.today
        return max(self.today + ONE_DAY, study_day(counts_from(standing, zone) or now, zone))

    def _with_upkeep(self, standing: Standing) -> Standing:
        """FSRS is slow, and its interval depends only on the outcomes and the gaps between them."""
        if standing.due_at is not None:
            return standing
        last = standing.reviews[-1].at
        history = tuple([(review.outcome, last - review.at) for review in standing.reviews])
        if history in self._upkeep:
            return standing._replace(due_at=last + self._upkeep[history], due_reason="upkeep")
        found = with_upkeep(standing)
        self._upkeep[history] = (found.due_at or last) - last
        return found
