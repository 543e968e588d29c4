"""The cards as they stand on one morning of the plan, kept in the order in which they are wanted."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from datetime import date

from app.protocol.forecast import Forecast, Item
from app.protocol.packing import by_due


class Backlog:
    def __init__(self, items: Iterable[Item], forecast: Forecast, budget: int, *, keeps_mastered: bool = True) -> None:
        self.forecast = forecast
        self.budget = budget
        self.new: list[Item] = []
        self.marked: list[Item] = []
        self.passed: list[Item] = []
        self.mastered: list[Item] = []
        self.attempts = 0  # still needed to master every card
        self.load = 0  # the minutes that those take
        self._keeps_mastered = keeps_mastered
        ordered = sorted(items, key=by_due)
        for item in ordered:
            if item.stage.needs or keeps_mastered:
                self._list(item).append(item)
                self._count(item, item.stage.needs)
        self.smallest = min([budget, *(item.card.minutes for item in ordered)])
        self.largest = max((item.card.minutes for item in ordered), default=budget)

    def drill(self, items: Iterable[Item], day: date) -> None:
        """Move on by a clean attempt at each card."""
        for item in items:
            source = self._list(item)
            del source[bisect_left(source, by_due(item), key=by_due)]
            if item.stage.needs:
                self._count(item, -1)
            if item.stage.needs > 1 or self._keeps_mastered:
                later = self.forecast.after(item, day)
                insort(self._list(later), later, key=by_due)

    def _list(self, item: Item) -> list[Item]:
        return self.new if item.stage.is_new else (self.mastered, self.passed, self.marked)[item.stage.needs]

    def _count(self, item: Item, attempts: int) -> None:
        self.attempts += attempts
        self.load += attempts * min(item.card.minutes, self.budget)
