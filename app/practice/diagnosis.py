"""What keeps going wrong, read from recent attempts. A finding needs the same thing to have happened twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain
from typing import Literal, NamedTuple

from app.decks.model import MOVES, Card
from app.practice.desk import Desk
from app.practice.histories import RECENT, outcome
from app.practice.planning import workload
from app.protocol.rules import MARKS, study_day
from app.store import results
from app.store.attempt import COUNTING, Attempt, Grade

ENOUGH_ATTEMPTS = 5
_ENOUGH_STEPS = 5
_REPEATED = 2
_PER_CARD = 8
_CALENDAR_WEEKS = 12
_LOAD_DAYS = 14


class Fix(NamedTuple):
    kind: Literal["step", "looked", "time", "number"]
    card: Card
    times: int
    out_of: int
    step: int = 0  # an index in the card as it is now


class Share(NamedTuple):
    name: str
    times: int
    out_of: int


class CaughtSlip(NamedTuple):
    card: Card
    problem: str
    message: str
    times: int


@dataclass(frozen=True)
class Diagnosis:
    attempts: int
    fixes: list[Fix]
    by_mark: list[Share]
    by_move: list[Share]
    slips: list[CaughtSlip]
    calendar: list[tuple[date, int]]  # attempts on each day, from a Monday
    load: list[tuple[date, int]]  # minutes that fall due on each day
    cards: list[tuple[Card, list[Attempt]]]  # most often marked first


class Grid(NamedTuple):
    """A card's steps against its attempts, oldest first."""

    attempts: list[Attempt]
    rows: list[tuple[str, list[Grade | None]]]


def diagnose(desk: Desk) -> Diagnosis:
    recent = desk.all_histories.recent(desk.learner)
    # A card with a running clock is left out: its steps and slips would be hints.
    open_to_view = {card.id: card for card in desk.cards_on if card.id not in desk.unfinished}
    by_card: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in recent:
        if attempt.card in open_to_view and len(by_card[attempt.card]) < _PER_CARD:
            by_card[attempt.card].append(attempt)
    cards = [(open_to_view[id], tried) for id, tried in by_card.items()]
    cards.sort(key=lambda pair: -sum(outcome(attempt) == "marked" for attempt in pair[1]))
    unmastered = [(card, tried) for card, tried in cards if desk.history(card.id).standing.state != "mastered"]
    worst = (max(_fixes(card, tried), key=_weight, default=None) for card, tried in unmastered)
    counting = [attempt for attempt in recent if attempt.kind in COUNTING]
    return Diagnosis(
        attempts=len(recent),
        fixes=sorted(filter(None, worst), key=_weight, reverse=True)[:3],
        by_mark=_by_mark(counting) if len(counting) >= ENOUGH_ATTEMPTS else [],
        by_move=_by_move(recent) if len(recent) >= ENOUGH_ATTEMPTS else [],
        slips=_slips(desk, open_to_view),
        calendar=_calendar(desk),
        load=_load(desk),
        cards=cards,
    )


def grid(card: Card, latest_first: list[Attempt]) -> Grid:
    """Rows go by name, so a miss stays with its step when the card is edited."""
    tried = [attempt for attempt in latest_first if attempt.kind in (*COUNTING, "mock")][:_PER_CARD][::-1]
    grades: list[dict[str, Grade | None]] = [
        {step.name: step.grade for step in (*attempt.steps, *attempt.misses)} for attempt in tried
    ]
    missed = (step.name for attempt in tried for step in attempt.misses)
    names = dict.fromkeys([*(step.name for step in card.steps), *missed])
    return Grid(tried, [(name, [each.get(name) for each in grades]) for name in names])


def _weight(fix: Fix) -> tuple[int, float]:
    return fix.times, fix.times / fix.out_of


def _fixes(card: Card, tried: list[Attempt]) -> Iterator[Fix]:
    misses = Counter(name for attempt in tried for name in {step.name for step in attempt.misses})
    counting = [attempt for attempt in tried if attempt.kind in COUNTING]
    found = [
        *(Fix("step", card, misses[step.name], len(tried), index) for index, step in enumerate(card.steps)),
        Fix("looked", card, sum("looked" in attempt.marks for attempt in counting), len(counting)),
        Fix("number", card, sum("wrong_number" in attempt.marks for attempt in counting), len(counting)),
        Fix("time", card, sum(attempt.is_over_time for attempt in counting), len(counting)),
    ]
    return (fix for fix in found if fix.times >= _REPEATED)


def _by_mark(counting: list[Attempt]) -> list[Share]:
    marks = Counter(mark for attempt in counting for mark in attempt.marks)
    over_time = sum(attempt.is_over_time for attempt in counting)
    return [*(Share(mark, marks[mark], len(counting)) for mark in MARKS), Share("over_time", over_time, len(counting))]


def _by_move(recent: list[Attempt]) -> list[Share]:
    graded = [(move, step.missed) for each in recent for step in each.steps if step.grade for move in step.moves]
    used, missed = Counter(move for move, _ in graded), Counter(move for move, was_missed in graded if was_missed)
    return [Share(move, missed[move], used[move]) for move in MOVES if used[move] >= _ENOUGH_STEPS]


def _slips(desk: Desk, cards: dict[str, Card]) -> list[CaughtSlip]:
    with desk.db.read() as tx:
        caught = [each for each in results.latest_slips(tx, desk.learner, RECENT) if each.owner in cards]
    counts = Counter((each.owner, each.item, each.slip) for each in caught)
    return [CaughtSlip(cards[id], problem, slip, times) for (id, problem, slip), times in counts.most_common(5)]


def _calendar(desk: Desk) -> list[tuple[date, int]]:
    counts = Counter(chain.from_iterable(history.days for history in desk.histories.values()))
    span = 7 * (_CALENDAR_WEEKS - 1) + desk.today.weekday()
    return [(day := desk.today - timedelta(days=back), counts[day]) for back in range(span, -1, -1)]


def _load(desk: Desk) -> list[tuple[date, int]]:
    minutes: Counter[date] = Counter()
    for card in workload(desk).cards:
        if card.standing.due_at:
            minutes[max(study_day(card.standing.due_at, desk.zone), desk.today)] += card.minutes
    return [(day := desk.today + timedelta(days=ahead), minutes[day]) for ahead in range(_LOAD_DAYS)]
