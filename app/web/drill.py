"""The timed view, guided passes and step retries, up to Reveal."""

from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, BackgroundTasks, Form, Response

from app.practice import attempts, drill, repair
from app.web import stages, warm
from app.web.mock import move_mock_on
from app.web.templating import attempt_path
from app.web.visit import Here

router = APIRouter()
Index = Annotated[int, Form(ge=0)]


@router.post("/cards/{card_id}/start")
def start(visit: Here, card_id: str) -> Response:
    attempt = drill.start(visit.desk, card_id, uuid4().hex)
    if not (visit.is_htmx and visit.wants_whole_page):
        return visit.redirect(attempt_path(attempt.id))
    response = stages.show(visit, attempt)
    response.headers["HX-Push-Url"] = visit.site.settings.prefix + attempt_path(attempt.id)
    return response


@router.post("/cards/{card_id}/guided")
def start_guided(visit: Here, card_id: str) -> Response:
    return visit.redirect(attempt_path(repair.start_guided(visit.desk, card_id, uuid4().hex).id))


@router.post("/cards/{card_id}/retry")
def start_retry(visit: Here, card_id: str, index: Index, name: Annotated[str, Form()]) -> Response:
    return visit.redirect(attempt_path(repair.start_retry(visit.desk, card_id, uuid4().hex, name, index).id))


@router.get("/attempts/{id}")
def attempt_page(visit: Here, id: str, stage: stages.Stage | None = None) -> Response:
    return stages.show(visit, attempts.find(visit.desk, id), None if stage == "steps" else stage)


@router.get("/attempts/{id}/clock")
def clock(visit: Here, id: str, later: BackgroundTasks) -> dict[str, float | str]:
    """The page asks once it has painted, and again on waking. Its steps are then typeset while the learner thinks."""
    attempt = attempts.find(visit.desk, id)
    if attempt.state == "running":
        later.add_task(warm.before_reveal, visit.site, attempts.card_of(visit.desk, attempt))
    return {"elapsed": attempts.elapsed(visit.desk, attempt), "state": attempt.state}


@router.get("/attempts/{id}/symbols")
def statement_symbols(visit: Here, id: str) -> Response:
    card = attempts.card_of(visit.desk, attempts.find(visit.desk, id))
    return visit.render("parts/symbols.html", source=card, symbols=visit.desk.catalog.symbols(card, card.statement))


@router.post("/attempts/{id}/hint")
def hint(visit: Here, id: str, index: Index) -> Response:
    return stages.show(visit, drill.hint(visit.desk, id, index))


@router.post("/attempts/{id}/show")
def show_predicted_step(visit: Here, id: str, index: Index) -> Response:
    return stages.show(visit, repair.show_step(visit.desk, id, index))


@router.post("/attempts/{id}/reveal")
def reveal(visit: Here, id: str) -> Response:
    attempt = drill.reveal(visit.desk, id)
    if attempt.mock:
        return move_mock_on(visit, attempt)
    return stages.show(visit, attempt)


@router.post("/attempts/{id}/give-up")
def give_up(visit: Here, id: str, on_view: Annotated[bool, Form()] = False) -> Response:
    if on_view:  # its page may have been open since yesterday
        drill.resume(visit.desk, attempts.find(visit.desk, id))
    attempt = drill.give_up(visit.desk, id)
    if attempt.mock:
        return visit.redirect(f"/mocks/{attempt.mock}")
    return visit.redirect(attempt_path(id) if attempt.kind == "timed" and attempt.state != "discarded" else "/")
