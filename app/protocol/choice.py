"""Which cards one day holds. The choice has no memory, so replanning on a later day agrees with the plan."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from heapq import merge
from itertools import accumulate

from app.protocol.backlog import Backlog
from app.protocol.forecast import ONE_DAY, Item
from app.protocol.packing import Space, by_due, pack

# With more working days left than this, a rough count stands in for packing, and nothing is brought forward.
PACKED_DAYS = 35
REVISIT_WINDOW = timedelta(days=5)
REST_BEFORE_REVISIT = timedelta(days=3)


class Basket:
    """One day's cards, never over its minutes."""

    def __init__(self, space: Space, smallest: int = 1) -> None:
        self.space = space
        self.room = space.room
        self._smallest = smallest
        self._items: dict[int, Item] = {}

    @property
    def items(self) -> list[Item]:
        return list(self._items.values())

    def add(self, items: Iterable[Item]) -> "Basket":
        """Take each card that fits. A new card that does not fit holds back the new cards after it."""
        for item in items:
            if self.room < self._smallest:
                break
            if item.stage.ready > self.space.day or item.place in self._items:
                continue
            size = self.space.size(item)
            if size <= self.room:
                self._items[item.place] = item
                self.room -= size
            elif item.stage.is_new:
                break
        return self


def choose(backlog: Backlog, day: date, room: int) -> list[Item]:
    """Protocol order, unless that would leave a card unmastered at the date."""
    forecast = backlog.forecast
    if forecast.wishes.is_off(day) or _is_idle(backlog, day):
        return []
    space = Space(day, room, backlog.budget, forecast.days_left(day))
    new = [] if day == forecast.interview else backlog.new
    marked, passed, mastered = (_due(items, day) for items in (backlog.marked, backlog.passed, backlog.mastered))

    def basket() -> Basket:
        return Basket(space, backlog.smallest)

    owed = sorted(marked + passed, key=by_due)
    chosen = basket().add(merge(owed, mastered, key=by_due)).add(new)
    if forecast.interview is None:
        return chosen.items
    if space.days > PACKED_DAYS:
        done = sum(1 for item in chosen.items if item.stage.needs)
        if _roughly_fits(backlog, backlog.attempts - done, space.days - 1):
            return chosen.items
        return basket().add(passed).add(marked).add(new).add(mastered).items

    work = forecast.with_days(_unmastered(backlog), day)
    if not _leaves_room(backlog, work, chosen.items, space):
        chosen = basket().add(_race(backlog, work, space)).add(owed).add(mastered)
        if space.days == 1:  # too late to master a new card, but not to meet it
            chosen.add(new)
    return chosen.add(_revisits(backlog, day, forecast.interview)).items


def is_safe(backlog: Backlog, day: date) -> bool:
    """Whether the days from this one on are sure to master every card."""
    days = backlog.forecast.days_left(day)
    if days > PACKED_DAYS:
        return _roughly_fits(backlog, backlog.attempts, days)
    return pack(_unmastered(backlog), Space(day, backlog.budget, backlog.budget, days)) is not None


def _is_idle(backlog: Backlog, day: date) -> bool:
    """Most days of a long plan: all is mastered, nothing is due, and it is too soon to revisit."""
    if backlog.attempts or day + REVISIT_WINDOW >= backlog.forecast.days[-1]:
        return False
    return not backlog.mastered or day < backlog.mastered[0].stage.due


def _due(items: list[Item], day: date) -> list[Item]:
    return items[: bisect_right(items, day, key=lambda item: item.stage.due)]


def _roughly_fits(backlog: Backlog, attempts: int, days: int) -> bool:
    # The spare day is for the last card begun, whose second attempt cannot share a day with its first.
    return attempts <= max(1, backlog.budget // backlog.largest) * (days - 1)


def _unmastered(backlog: Backlog) -> list[Item]:
    """In order of claim on the minutes: begun cards, the nearest to mastery first, then new cards in deck order."""
    begun = sorted(backlog.passed + backlog.marked, key=lambda item: (item.stage.needs * item.card.minutes, item.place))
    return begun + backlog.new


def _leaves_room(backlog: Backlog, work: Sequence[Item], chosen: Sequence[Item], space: Space) -> bool:
    """Whether the work that this choice leaves undone packs into the later days."""
    taken = {item.place for item in chosen}
    rest = [item for item in work if item.place not in taken]
    halves = [backlog.forecast.after(item, space.day) for item in work if item.place in taken and item.stage.needs > 1]
    if space.days == 1:
        return not rest and not halves
    return pack(halves + rest, Space(space.day + ONE_DAY, space.budget, space.budget, space.days - 1)) is not None


def _race(backlog: Backlog, work: list[Item], space: Space) -> list[Item]:
    """Today's share of mastering as much of the work as fits, with as little brought forward as will do."""
    work = work[: bisect_right(list(accumulate(map(space.load, work))), space.minutes)]
    while (packed := pack(work, space)) is None:
        work.pop()
    begun = sorted((item for item in work if not item.stage.is_new), key=by_due)
    due = _due(begun, space.day)
    in_order = Basket(space).add(due).add(work[len(begun) :]).add(begun[len(due) :]).items
    chosen = in_order if _leaves_room(backlog, work, in_order, space) else packed

    early = sorted((item for item in chosen if space.day < item.stage.due and not item.stage.is_new), key=by_due)
    on_time = [item for item in chosen if item.stage.due <= space.day or item.stage.is_new]
    kept = bisect_left(range(len(early)), True, key=lambda n: _leaves_room(backlog, work, on_time + early[:n], space))
    return on_time + early[:kept]


def _revisits(backlog: Backlog, day: date, interview: date) -> list[Item]:
    """Mastered cards that the last days would not otherwise show, the longest unseen first."""
    opens = interview - REVISIT_WINDOW
    if day < opens:
        return []
    last_day = backlog.forecast.working_days[-1]
    seen_before = min(opens, day - REST_BEFORE_REVISIT + ONE_DAY)
    stale = [
        (seen.day, item.place, item)
        for item in backlog.mastered
        if item.stage.due > last_day and (seen := item.stage.standing.last_seen) and seen.day < seen_before
    ]
    return [item for _, _, item in sorted(stale)]
