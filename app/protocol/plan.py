"""The plan: every day up to the interview, assuming that each attempt is clean."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

from app.protocol.backlog import Backlog
from app.protocol.choice import PACKED_DAYS, Basket, choose, is_safe
from app.protocol.forecast import Forecast, Item
from app.protocol.mixing import in_order
from app.protocol.packing import Space
from app.protocol.plan_model import Day, Entry, EntryReason, Plan, PlanCard, Wishes
from app.protocol.rules import day_start
from app.protocol.standing import standing

__all__ = ["Day", "Entry", "EntryReason", "Plan", "PlanCard", "Wishes", "later_days", "plan", "today"]


def today(cards: Sequence[PlanCard], wishes: Wishes) -> Day:
    """The plan's first day, without working out the others."""
    planner = _Planner(cards, wishes)
    return planner.day(planner.forecast.today, planner.rest_of_today(wishes.daily_minutes))


def later_days(cards: Sequence[PlanCard], wishes: Wishes) -> Iterator[Day]:
    """The plan's days from tomorrow, each worked out only when it is asked for."""
    planner = _Planner(cards, wishes)
    return islice(planner.follow(planner.backlog()), 1, None)


def plan(cards: Sequence[PlanCard], wishes: Wishes) -> Plan:
    """Cards are given in deck order, and every list of ids keeps that order."""
    planner = _Planner(cards, wishes)
    backlog = planner.backlog()
    days = tuple(planner.follow(backlog))
    if planner.forecast.interview is None:
        return Plan(days, (), (), None, ())

    at_risk = backlog.new + backlog.marked + backlog.passed
    unchecked = [item for item in backlog.mastered if item.stage.standing.due_reason != "upkeep"]
    out_of_days = [item for item in at_risk if item.place not in planner.rescuable]
    minutes_needed = planner.minutes_needed() if len(at_risk) > len(out_of_days) else None
    return Plan(days, _ids(at_risk), _ids(unchecked), minutes_needed, _ids(out_of_days))


class _Planner:
    def __init__(self, cards: Sequence[PlanCard], wishes: Wishes) -> None:
        self.wishes = wishes
        self.forecast = forecast = Forecast(wishes)
        items = [forecast.item(place, card, card.standing) for place, card in enumerate(cards)]
        self.items = [item for item in items if _is_wanted(item)]
        self.rescuable = {item.place: item for item in forecast.with_days(self.items, forecast.today)}
        self._dawn = day_start(forecast.today, wishes.zone)
        self._morning = [then for item in self.items if _is_wanted(then := self._this_morning(item))]
        self._done = {item.place for item in self.items if self._is_done(item)}

    def backlog(self) -> Backlog:
        return Backlog(self.items, self.forecast, self.wishes.daily_minutes)

    def follow(self, backlog: Backlog) -> Iterator[Day]:
        """Each day in turn. The backlog moves on with them."""
        forecast, budget = self.forecast, self.wishes.daily_minutes
        for day in forecast.days:
            if day == forecast.today:
                chosen = self.rest_of_today(budget)
            else:
                chosen = in_order(choose(backlog, day, budget), day, forecast)
            backlog.drill(chosen, day)
            yield self.day(day, chosen)

    def rest_of_today(self, budget: int) -> list[Item]:
        """The list as it was this morning, less what is done: so working through it never reshuffles it."""
        forecast, spent = self.forecast, self.wishes.spent_today
        spent_otherwise = max(0, spent - sum(item.card.minutes for item in self._morning if item.place in self._done))
        listed = choose(Backlog(self._morning, forecast, budget), forecast.today, max(0, budget - spent_otherwise))
        left = [item for item in listed if item.place not in self._done]
        # Cards done from outside the list take minutes from it, and mastered cards give way first.
        basket = Basket(Space(forecast.today, budget - spent, budget, 1))
        basket.add(item for item in left if item.stage.needs).add(item for item in left if not item.stage.needs)
        kept = {item.place for item in basket.items}
        return [item for item in in_order(listed, forecast.today, forecast) if item.place in kept]

    def day(self, day: date, items: Sequence[Item]) -> Day:
        entries = tuple([Entry(item.card.id, item.card.minutes, _reason(item, day)) for item in items])
        return Day(day, entries, self.forecast.wishes.is_off(day))

    def minutes_needed(self) -> int | None:
        ample = self.wishes.spent_today + sum(item.card.minutes for item in self.items)
        # Doubling first keeps the search among budgets near the answer.
        low = high = self.wishes.daily_minutes
        while low == high or not self._rescues(high):
            if high > ample:
                return None
            low, high = high, high * 2
        least = bisect_left(range(high), True, lo=low + 1, key=self._rescues)
        # Cards that do not pack at first sometimes do on a later day.
        while least - 1 > self.wishes.daily_minutes and self._rescues(least - 1, patient=True):
            least -= 1
        return least

    def _rescues(self, budget: int, *, patient: bool = False) -> bool:
        """Follows the plan until the outcome is clear. Mastered cards are left out: they never cost another card."""
        forecast, work = self.forecast, self.rescuable
        backlog = Backlog(work.values(), forecast, budget, keeps_mastered=False)
        for day in forecast.working_days:
            days = forecast.days_left(day)
            if backlog.load > budget * days:
                return False
            if day == forecast.today:
                chosen = [item for item in self.rest_of_today(budget) if item.place in work]
            elif is_safe(backlog, day):
                return True
            elif patient or days > PACKED_DAYS:
                chosen = choose(backlog, day, budget)
            else:
                return False
            backlog.drill(chosen, day)
        return backlog.attempts == 0

    def _is_done(self, item: Item) -> bool:
        reviews = item.card.standing.reviews
        return bool(reviews) and reviews[-1].at >= self._dawn

    def _this_morning(self, item: Item) -> Item:
        if not self._is_done(item):
            return item
        earlier = standing(review for review in item.card.standing.reviews if review.at < self._dawn)
        return self.forecast.item(item.place, item.card, earlier)


def _is_wanted(item: Item) -> bool:
    return item.card.in_loop or not item.stage.is_new


def _ids(items: Sequence[Item]) -> tuple[str, ...]:
    return tuple(item.card.id for item in sorted(items, key=lambda item: item.place))


def _reason(item: Item, day: date) -> EntryReason:
    owed = item.stage.standing.due_reason
    if owed is None:
        return "new"
    if item.stage.due <= day:
        return owed
    return "early" if item.stage.needs else "revisit"
