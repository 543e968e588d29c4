"""Whether the attempts that some cards still need can be packed into the days left."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from app.protocol.forecast import Item

Stock = tuple[tuple[int, int], ...]  # (size, count), largest first
SWAPS = 4  # how many cards of one size may give way to smaller ones, in search of a fuller day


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


def by_due(item: Item) -> tuple[date, int]:
    return item.stage.due, item.place


def pack(work: Sequence[Item], space: Space) -> list[Item] | None:
    """The first day of a schedule that masters all of the work, or None if none is found.

    Due dates are ignored. Each day begins cards in the order given, and fills up with last attempts.
    The rule has no memory, so what is left after its first day packs into the days that are left.
    """
    if sum(map(space.load, work)) > space.minutes:
        return None
    ready = [item for item in work if item.stage.ready <= space.day]
    firsts = [item for item in ready if item.stage.needs > 1]
    lasts = sorted((item for item in ready if item.stage.needs == 1), key=by_due)
    count, finished = _one_day(map(space.size, firsts), _stock(map(space.size, lasts)), space.room)
    first_day = firsts[:count]
    for size, number in finished:
        first_day += [item for item in lasts if space.size(item) == size][:number]

    taken = {item.place for item in first_day}
    left = [(item.stage.needs - (item.place in taken), space.size(item)) for item in work]
    to_begin = tuple([size for needs, size in left if needs > 1])
    to_finish = _stock(size for needs, size in left if needs == 1)
    return first_day if _days_taken(to_begin, to_finish, space.budget) < max(1, space.days) else None


def _stock(sizes: Iterable[int]) -> Stock:
    return tuple(sorted(Counter(sizes).items(), reverse=True))


@lru_cache(maxsize=4096)
def _days_taken(firsts: tuple[int, ...], lasts: Stock, budget: int) -> int:
    if not firsts and not lasts:
        return 0
    count, finished = _one_day(firsts, lasts, budget)
    left = dict(lasts)
    for size, number in finished:
        left[size] -= number
    for size in firsts[:count]:
        left[size] = left.get(size, 0) + 1
    stock = tuple(sorted([pile for pile in left.items() if pile[1]], reverse=True))
    return 1 + _days_taken(firsts[count:], stock, budget)


def _one_day(firsts: Iterable[int], lasts: Stock, room: int) -> tuple[int, Stock]:
    """How many cards to begin, and which sizes to finish."""
    count = 0
    for size in firsts:
        if size > room:
            break
        count, room = count + 1, room - size
    return count, _fullest(lasts, room)[1]


@lru_cache(maxsize=4096)
def _fullest(stock: Stock, room: int) -> tuple[int, Stock]:
    """The minutes and the part of the stock that best fill the room. Ties keep small cards for later gaps."""
    best: tuple[int, Stock] = (0, ())
    if not stock:
        return best
    size, count = stock[0]
    most = min(count, room // size)
    for number in range(most, max(0, most - SWAPS) - 1, -1):
        minutes, rest = _fullest(stock[1:], room - size * number)
        if minutes + size * number > best[0]:
            best = (minutes + size * number, ((size, number), *rest))
        if best[0] == room:
            break
    return best
