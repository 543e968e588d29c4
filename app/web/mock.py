"""Mock interviews: starting one, moving it on, and its debrief. The rounds themselves are attempt pages."""

from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Form, Response

from app.practice import attempts, mock, problems
from app.practice.errors import Refusal
from app.protocol.rules import Loop
from app.store.attempt import Attempt
from app.web import stages
from app.web.forms import Ticks
from app.web.look import gate
from app.web.templating import attempt_path
from app.web.visit import Here, Visit

router = APIRouter()


def move_mock_on(visit: Visit, round: Attempt) -> Response:
    """The next part of this round, or else the next round."""
    mock.advance(visit.desk, round.mock or "")
    return stages.show(visit, round) if mock.owes_talk(round) else visit.redirect(f"/mocks/{round.mock}")


@router.post("/mocks")
def start(visit: Here, minutes: Annotated[int, Form()], loop: Annotated[Loop, Form()]) -> Response:
    if minutes not in mock.LENGTHS:
        raise Refusal("A mock interview lasts 20 or 45 minutes.")
    return visit.redirect(f"/mocks/{mock.start(visit.desk, uuid4().hex, minutes, loop).id}")


@router.get("/mocks/{id}")
def mock_page(visit: Here, id: str) -> Response:
    desk = visit.desk
    interview = mock.find(desk, id)
    if round := (interview.to_grade if interview.mock.ended_at else interview.current):
        return visit.redirect(attempt_path(round.id))
    if not interview.mock.ended_at:
        return visit.render("mock/between.html", interview=interview)
    rounds = []
    for round in interview.rounds:
        if warning := gate(visit, round.card):
            return warning
        card = attempts.card_of(desk, round)
        rounds.append(
            (round, card, mock.follow_up(card, round), round.number and problems.asked_in(card, round.number))
        )
    return visit.render("mock/debrief.html", interview=interview, rounds=rounds)


@router.post("/mocks/{id}/next")
def next_round(visit: Here, id: str) -> Response:
    mock.advance(visit.desk, id)
    return visit.redirect(f"/mocks/{id}")


@router.post("/mocks/{id}/end")
def end(visit: Here, id: str) -> Response:
    mock.end(visit.desk, id)
    return visit.redirect(f"/mocks/{id}")


@router.post("/attempts/{id}/follow-up")
def follow_up(visit: Here, id: str) -> Response:
    return move_mock_on(visit, mock.answer_follow_up(visit.desk, id))


@router.post("/attempts/{id}/follow-up/said")
def tick_follow_up(visit: Here, id: str, said: Ticks) -> Response:
    mock.tick_follow_up(visit.desk, id, said)
    return Response("Saved", media_type="text/plain")
