"""Feeds the planner with a learner's cards, pace and wishes."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from app.decks.model import Card
from app.practice.desk import Desk
from app.protocol import plan as planner
from app.protocol.plan import Day, Entry, Plan, PlanCard, Wishes
from app.protocol.rules import day_start, in_loop
from app.protocol.standing import could_count, is_due
from app.store import attempts
from app.store.attempt import COUNTING

_USUAL_GRADING_MINUTES = 4
_LONGEST_GRADING_MINUTES = 15
_ENOUGH_TO_KNOW = 5
_RECENT = 30


@dataclass(frozen=True)
class Workload:
    cards: list[PlanCard]
    wishes: Wishes
    grading_minutes: int
    done_today: list[attempts.Brief]

    def today(self) -> Day:
        return planner.today(self.cards, self.wishes)

    def later_days(self) -> Iterator[Day]:
        return planner.later_days(self.cards, self.wishes)

    def plan(self) -> Plan:
        return planner.plan(self.cards, self.wishes)


def workload(desk: Desk) -> Workload:
    chosen, this_morning = desk.preferences, day_start(desk.today, desk.zone)
    with desk.db.read() as tx:
        today = attempts.briefs_since(tx, desk.learner, this_morning)
        # Today's own attempts are left out, so that the day's list holds still.
        recent = attempts.briefs_before(tx, desk.learner, this_morning, _RECENT)
    grading = _grading_minutes(recent)
    done = [brief for brief in today if brief.state == "graded" and brief.kind in COUNTING]
    cards = [
        PlanCard(
            id=card.id,
            minutes=card.limit_seconds // 60 + grading,
            standing=desk.history(card.id).standing,
            moves=card.moves or (),
            in_loop=in_loop(card.loop, chosen.loop),
        )
        for card in desk.cards_on
    ]
    wishes = Wishes(
        now=desk.now,
        zone=desk.zone,
        daily_minutes=chosen.daily_minutes,
        interview_date=chosen.interview_date,
        days_off=chosen.days_off,
        dates_off=chosen.dates_off,
        spent_today=sum(brief.limit_seconds // 60 + grading for brief in done),
    )
    return Workload(cards, wishes, grading, done)


def _grading_minutes(recent: list[attempts.Brief]) -> int:
    spans = [(b.graded_at - b.finished_at).total_seconds() / 60 for b in recent if b.kind == "timed" and b.graded_at]
    if len(spans) < _ENOUGH_TO_KNOW:
        return _USUAL_GRADING_MINUTES
    return min(max(round(median(spans)), 1), _LONGEST_GRADING_MINUTES)


def to_start(desk: Desk, day: Day) -> list[tuple[Entry, Card]]:
    """A day's cards, less those already under way."""
    return [(entry, desk.card(entry.card)) for entry in day.entries if entry.card not in desk.unfinished]


def next_card(desk: Desk) -> Card | None:
    return next((card for _, card in to_start(desk, workload(desk).today())), None)


def one_more(desk: Desk) -> Card | None:
    """What to offer once the day is done: the most overdue card that could count, or else the next new one."""
    standings = [(card, desk.history(card.id).standing) for card in desk.cards_on]
    open_to_count = [(card, each) for card, each in standings if could_count(each, desk.now, desk.zone)]
    due = [(each.due_at, card) for card, each in open_to_count if each.due_at and is_due(each, desk.now, desk.zone)]
    new = (card for card, each in open_to_count if each.state == "new" and in_loop(card.loop, desk.preferences.loop))
    return min(due, key=lambda pair: pair[0])[1] if due else next(new, None)
