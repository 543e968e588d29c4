"""The plan, as a calendar page and as an iCalendar file."""

from datetime import date, timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Response

from app.practice import planning, preferences
from app.web import phrases
from app.web.visit import Here

router = APIRouter()


@router.get("/plan")
def plan_page(visit: Here) -> Response:
    workload = planning.workload(visit.desk)
    plan = workload.plan()
    planned = {entry.card for day in plan.days for entry in day.entries}
    never_tried = sum(id not in planned and not visit.desk.history(id).days for id in plan.at_risk)
    return visit.render("plan.html", plan=plan, workload=workload, never_tried=never_tried)


@router.get("/plan/outlook")
def outlook(visit: Here) -> Response:
    """A line for Today, which asks once it has painted: the whole plan is more than it needs to open."""
    return visit.render("outlook.html", plan=planning.workload(visit.desk).plan())


@router.post("/plan/day-off")
def set_day_off(visit: Here, day: Annotated[date, Form()], off: Annotated[bool, Form()]) -> Response:
    desk = visit.desk
    others = {each for each in desk.preferences.dates_off if each >= desk.today and each != day}
    preferences.change(desk, dates_off=others | {day} if off else others)
    return visit.redirect("/plan")


@router.get("/plan.ics")
def calendar_file(visit: Here) -> Response:
    """One all-day event for each day with work. Its id is the date, so a new plan replaces the old one."""
    from icalendar import TRANSP, Calendar, Event  # slow to import, and seldom used

    desk = visit.desk
    calendar = Calendar()
    for name, value in {"prodid": "-//Blankboard//Plan//EN", "version": "2.0", "x-wr-calname": "Blankboard"}.items():
        calendar.add(name, value)
    for day in planning.workload(desk).plan().days:
        if day.entries:
            lines = [f"{phrases.plain(desk.card(e.card).title)} ({phrases.REASONS[e.reason]})" for e in day.entries]
            event = Event.new(
                uid=f"{day.date}-{desk.learner}@blankboard",
                stamp=desk.now,
                start=day.date,
                end=day.date + timedelta(days=1),
                summary=f"Blankboard: {phrases.count(len(day.entries), 'card')}, {day.minutes} min",
                description="\n".join(lines),
                transparency=TRANSP.TRANSPARENT,
            )
            calendar.add_component(event)
    return Response(calendar.to_ical(), media_type="text/calendar")
