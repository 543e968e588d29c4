"""Asks before a page spoils an attempt that is under way."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from app.practice import drill
from app.store.attempt import Attempt
from app.web.templating import attempt_path
from app.web.visit import Here, Visit

router = APIRouter()


def gate(visit: Visit, card: str | None = None, back_to: str = "") -> Response | None:
    """The question to put instead of a page about `card`; with no card, instead of a page that could help any."""
    at_stake = drill.at_stake(visit.desk, card)
    if not at_stake:
        return None
    url = visit.request.url
    here = visit.request.scope["raw_path"].decode().removeprefix(visit.site.settings.prefix) + f"?{url.query}"
    if visit.is_htmx:
        return visit.redirect(back_to or here)
    return visit.render("look.html", at_stake=at_stake, then=back_to or here.rstrip("?"))


def gate_attempt(visit: Visit, attempt: Attempt) -> Response | None:
    """An earlier attempt at a card gives its answer away. The one under way does not."""
    return None if attempt.is_unfinished else gate(visit, attempt.card, attempt_path(attempt.id))


@router.post("/look")
def look(
    visit: Here, attempt: Annotated[list[str], Form()], then: Annotated[str, Form(pattern=r"^/[a-z][!-~]*$")]
) -> Response:
    drill.look(visit.desk, attempt)
    return visit.redirect(then)
