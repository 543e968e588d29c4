"""Today: what to drill now."""

from datetime import date, timedelta
from itertools import islice

from fastapi import APIRouter, BackgroundTasks, Response

from app.decks.model import Card
from app.practice import drill, mock, planning, questions
from app.practice.desk import Desk
from app.practice.planning import Workload
from app.protocol.plan import EntryReason
from app.protocol.rules import study_day
from app.protocol.standing import counts_from
from app.web import warm
from app.web.visit import Here

router = APIRouter()
_DAYS_SHOWN = 2


@router.get("/")
def today(visit: Here, later: BackgroundTasks) -> Response:
    desk = visit.desk
    workload = planning.workload(desk)
    day = workload.today()
    queue = planning.to_start(desk, day)
    unfinished = [each for each in desk.unfinished.values() if each.kind != "mock"]
    open_mocks = [each.mock for each in desk.unfinished.values() if each.mock]
    open_mocks += [each.id for each in mock.latest(desk, 1) if not each.ended_at]
    one_more = None if queue else planning.one_more(desk)
    if first := (queue[0][1] if queue else one_more):
        later.add_task(warm.before_start, visit.site, first)
    return visit.render(
        "today.html",
        day=day,
        queue=queue,
        unfinished=[(each, drill.seems_abandoned(desk, each)) for each in unfinished],
        open_mock=next(iter(open_mocks), None),
        workload=workload,
        one_more=one_more,
        coming=[] if queue else _coming(desk, workload),
        levels=questions.suggested_levels(desk),
    )


def _coming(desk: Desk, workload: Workload) -> list[tuple[date, list[tuple[EntryReason, Card]]]]:
    """With an interview ahead, the plan's next days, since it brings cards forward. Otherwise, the next due dates."""
    interview = desk.preferences.interview_date
    if interview and interview > desk.today:
        planned = islice((day for day in workload.later_days() if day.entries), _DAYS_SHOWN)
        return [(day.date, [(entry.reason, desk.card(entry.card)) for entry in day.entries]) for day in planned]
    days: dict[date, list[tuple[EntryReason, Card]]] = {}
    for card in desk.cards_on:
        standing = desk.history(card.id).standing
        if standing.due_at and standing.due_reason:
            offered = max(standing.due_at, counts_from(standing, desk.zone) or desk.now, desk.now)
            day = study_day(offered, desk.zone)
            while workload.wishes.is_off(day):
                day += timedelta(days=1)
            days.setdefault(day, []).append((standing.due_reason, card))
    return sorted(days.items())[:_DAYS_SHOWN]
