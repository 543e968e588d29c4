"""Changing a learner's settings."""

from datetime import timedelta

from app.practice.desk import Desk
from app.practice.errors import Refusal
from app.store import learners
from app.store.learners import Preferences

_FURTHEST_INTERVIEW = timedelta(days=731)


def change(desk: Desk, **changes: object) -> Preferences:
    """Raises pydantic's ValidationError for a value that is wrong in itself."""
    latest_date = desk.today + _FURTHEST_INTERVIEW
    with desk.db.write() as tx:
        chosen = Preferences.model_validate(dict(learners.preferences(tx, desk.learner)) | changes)
        if len(chosen.days_off) == 7:
            raise Refusal("Leave at least one day of the week to drill on.")
        if "interview_date" in changes and chosen.interview_date and chosen.interview_date > latest_date:
            raise Refusal("The interview date is more than two years away. Check the year.")
        learners.save_preferences(tx, desk.learner, chosen)
    return chosen


def adopt_zone(desk: Desk, name: str) -> None:
    """Take the browser's zone, unless one has been chosen."""
    if desk.preferences.timezone is None:
        change(desk, timezone=name)
