"""Whether the attempts that some cards still need can be packed into the days left."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from app.protocol.forecast import Item


class Space(NamedTuple):
    day: date
    room: int  # minutes free on that day
    budget: int  # minutes on each later day
    days: int  # working days left, that one included

    @property
    def minutes(self) -> int:
        return self.room + self.budget * (self.days - 1) if self.days else 0

    def size(self, item: Item) -> int:
        """A card over the budget takes one whole day."""
        minutes = item.card.minutes
        return minutes if minutes < self.budget else self.budget

    def load(self, item: Item) -> int:
        return self.size(item) * item.stage.needs


def pack(work: Sequence[Item], space: Space) -> list[Item] | None:
    """The first day of a schedule that masters all of the work, or None if none is found.

    Due dates are ignored. Each day begins cards in the order given, and fills up with last attempts.
    The rule has no memory, so what is left after its first day packs into the days that are left.
    """
    if sum(map(space.load, work)) > space.minutes:
        return None
    lasts: defaultdict[int, deque[Item]] = defaultdict(deque)

    def await_last(items: Iterable[Item]) -> None:
        for item in items:
            lasts[space.size(item)].append(item)

    def fill(room: int) -> list[Item]:
        begun = []
        while firsts and space.size(firsts[0]) <= room:
            room -= space.size(firsts[0])
            begun.append(firsts.popleft())
        stock = tuple([(size, min(len(lasts[size]), room // size)) for size in sorted(lasts, reverse=True)])
        finished = [lasts[size].popleft() for size in _fullest(stock, room)]
        await_last(begun)
        return begun + finished

    ready = [item for item in work if item.stage.ready <= space.day]
    firsts = deque(item for item in ready if item.stage.needs > 1)
    await_last(sorted((item for item in ready if item.stage.needs == 1), key=by_due))
    first_day = fill(space.room)

    taken = {item.place for item in first_day}
    firsts = deque(item for item in work if item.stage.needs > 1 and item.place not in taken)
    await_last(item for item in work if item.stage.needs == 1 and item.stage.ready > space.day)
    for _ in range(space.days - 1):
        if not fill(space.budget):
            break
    return None if firsts or any(lasts.values()) else first_day


def by_due(item: Item) -> tuple[date, int]:
    return item.stage.due, item.place


@lru_cache(maxsize=4096)
def _fullest(stock: tuple[tuple[int, int], ...], room: int) -> tuple[int, ...]:
    """The sizes, from a stock of (size, count), that leave least room. Ties keep the small ones for later gaps."""
    if not stock:
        return ()
    (size, count), best = stock[0], tuple[int, ...]()
    for taken in range(min(count, room // size), -1, -1):
        best = max(best, (size,) * taken + _fullest(stock[1:], room - size * taken), key=sum)
        if sum(best) == room:
            break
    return best
