"""Today: what to drill now."""

from datetime import date

from fastapi import APIRouter, BackgroundTasks, Response

from app.decks.model import Card
from app.practice import drill, mock, planning, questions
from app.practice.desk import Desk
from app.protocol.rules import study_day
from app.protocol.standing import counts_from
from app.web import warm
from app.web.visit import Here

router = APIRouter()
_DAYS_SHOWN = 3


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
        coming=[] if queue else _coming(desk),
        levels=questions.suggested_levels(desk),
    )


def _coming(desk: Desk) -> list[tuple[date, list[Card]]]:
    days: dict[date, list[Card]] = {}
    for card in desk.cards_on:
        standing = desk.history(card.id).standing
        if standing.due_at:
            offered = max(standing.due_at, counts_from(standing, desk.zone) or desk.now, desk.now)
            days.setdefault(study_day(offered, desk.zone), []).append(card)
    return sorted(days.items())[:_DAYS_SHOWN]
