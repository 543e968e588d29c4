"""An attempt after Reveal: its steps, its number, the move and the slip, and the spoken answer."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from pydantic import BaseModel

from app.decks.model import Move
from app.practice import attempts, grading, numbers
from app.store.attempt import Attempt, Grade
from app.web import stages
from app.web.forms import Ticks, Typed
from app.web.look import gate_attempt
from app.web.mock import move_mock_on
from app.web.visit import Here, Visit

router = APIRouter(prefix="/attempts/{id}")


class Graded(BaseModel):
    grade: Grade
    was: Grade | None = None
    show_all: bool = False


@router.get("/steps")
def steps(
    visit: Here, id: str, at: int | None = None, show_all: Annotated[bool, Query(alias="all")] = False
) -> Response:
    attempt = attempts.find(visit.desk, id)
    chosen = [step for step in attempt.steps if step.index == at]
    current = next(iter(chosen), attempt.next_step or next(reversed(attempt.steps), None))
    return stages.show(visit, attempt, "steps", current=current, show_all=show_all)


@router.post("/steps/{index}")
def grade(visit: Here, id: str, index: int, form: Annotated[Graded, Form()]) -> Response:
    attempt = grading.grade(visit.desk, id, index, form.grade, form.was)
    if attempt.mock and attempt.state == "graded":
        return visit.redirect(f"/mocks/{attempt.mock}")
    if form.show_all and visit.is_htmx and attempt.state == "revealed" and attempt.next_step:
        # Every step is on the page already, so only the grades are sent.
        response = visit.render("attempt/regraded.html", attempt=attempt, index=index)
        response.headers["HX-Reswap"] = "none"
        return response
    return _onward(visit, attempt, show_all=form.show_all)


@router.get("/steps/{index}/text")
def step_text(visit: Here, id: str, index: int) -> Response:
    attempt = attempts.find(visit.desk, id)
    card, step = grading.shown_step(visit.desk, attempt, index)
    return gate_attempt(visit, attempt) or visit.render("attempt/step_text.html", card=card, step=step)


@router.get("/steps/{index}/symbols")
def step_symbols(visit: Here, id: str, index: int) -> Response:
    attempt = attempts.find(visit.desk, id)
    card, step = grading.shown_step(visit.desk, attempt, index)
    symbols = visit.desk.catalog.symbols(card, step.body, step.symbols)
    return gate_attempt(visit, attempt) or visit.render("parts/symbols.html", source=card, symbols=symbols)


@router.post("/number")
def answer_number(visit: Here, id: str, typed: Typed) -> Response:
    attempt, verdict = numbers.answer(visit.desk, id, typed)
    if verdict and attempt.owes_number:
        return stages.show(visit, attempt, verdict=verdict, typed=typed)
    return move_mock_on(visit, attempt) if attempt.mock else _onward(visit, attempt)


@router.post("/number/skip")
def skip_number(visit: Here, id: str) -> Response:
    attempt = numbers.skip(visit.desk, id)
    return move_mock_on(visit, attempt) if attempt.mock else _onward(visit, attempt)


@router.post("/recall")
def recall(
    visit: Here, id: str, move: Annotated[list[Move], Form(default_factory=list)], slip: Annotated[str, Form()] = ""
) -> Response:
    return stages.show(visit, grading.recall(visit.desk, id, move, slip), "recall")


@router.post("/recall/slip")
def judge_slip(visit: Here, id: str, named: Annotated[bool, Form()]) -> Response:
    attempt = grading.judge_slip(visit.desk, id, named=named)
    return stages.show(visit, attempt, stages.after(visit.desk, attempt, "recall"))


@router.post("/spoken")
def tick_spoken(visit: Here, id: str, said: Ticks) -> Response:
    return stages.show(visit, grading.tick_spoken(visit.desk, id, said))


@router.post("/note")
def write_note(visit: Here, id: str, note: Annotated[str, Form()] = "") -> Response:
    grading.write_note(visit.desk, id, note)
    return Response("Saved", media_type="text/plain")


def _onward(visit: Visit, attempt: Attempt, **context: object) -> Response:
    stage = stages.after(visit.desk, attempt) if attempt.state == "graded" else None
    return stages.show(visit, attempt, stage, **context)
