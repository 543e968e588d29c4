"""Which stage of an attempt to show. Every attempt page passes through here, so none can show a stage too early."""

from typing import Literal

from fastapi import Response

from app.decks.model import Card
from app.practice import drill, grading, mock, planning, problems
from app.practice.attempts import card_of, elapsed
from app.practice.desk import Desk
from app.store.attempt import Attempt
from app.web.look import gate_attempt
from app.web.templating import attempt_path
from app.web.visit import Visit

Stage = Literal["running", "guided", "follow_up", "steps", "number", "check", "recall", "spoken", "result"]

_AFTER_GRADING: tuple[Stage, ...] = ("check", "recall", "spoken", "result")


def show(visit: Visit, attempt: Attempt, wanted: Stage | None = None, **context: object) -> Response:
    """The wanted stage if it is open, or else the one that the attempt has reached: as a fragment or a whole page."""
    desk = visit.desk
    if attempt.state == "discarded":
        return visit.redirect("/")
    if warning := gate_attempt(visit, attempt):
        return warning
    card = card_of(desk, attempt)
    interview = mock.find(desk, attempt.mock) if attempt.mock else None
    stages = _open_stages(desk, attempt, card, in_play=bool(interview and not interview.mock.ended_at))
    if not stages:
        return visit.redirect(f"/mocks/{attempt.mock}")
    stage = wanted if wanted in stages else stages[0]
    drill.resume(desk, attempt)
    shared = {
        "attempt": attempt,
        "card": card,
        "interview": interview,
        "stage": stage,
        "elapsed": elapsed(desk, attempt),
    }
    template = "attempt/page.html" if visit.wants_whole_page else f"attempt/{stage}.html"
    response = visit.render(template, **(shared | _needs(desk, attempt, card, stage) | context))
    if visit.is_htmx and attempt.state == "graded":
        own_address = "" if stage == "result" else f"?stage={stage}"
        response.headers["HX-Replace-Url"] = visit.site.settings.prefix + attempt_path(attempt.id) + own_address
    return response


def after(desk: Desk, attempt: Attempt, stage: Stage | None = None) -> Stage:
    """The stage that follows `stage`, or that follows grading."""
    rest = _AFTER_GRADING[_AFTER_GRADING.index(stage) + 1 :] if stage else _AFTER_GRADING
    offered = _graded_stages(desk, attempt, card_of(desk, attempt))
    return next(each for each in rest if each in offered)


def _open_stages(desk: Desk, attempt: Attempt, card: Card, *, in_play: bool) -> list[Stage]:
    """The first is where the attempt stands."""
    if attempt.state == "running":
        return ["guided" if attempt.kind == "guided" else "running"]
    if in_play:
        owes_follow_up = attempt.spoken and not attempt.spoken.answered
        return ["follow_up"] if owes_follow_up else ["number"] if attempt.owes_number else []
    if attempt.state == "revealed":
        return ["steps"] if attempt.next_step else ["number", "steps"]
    return _graded_stages(desk, attempt, card)


def _graded_stages(desk: Desk, attempt: Attempt, card: Card) -> list[Stage]:
    """A stage that the card has nothing for, or that the learner has turned off, is left out."""
    if attempt.kind != "timed" or attempt.next_step:
        return ["result"]
    recall = desk.preferences.ask_recall and (card.moves is not None or card.slip)
    spoken = desk.preferences.ask_spoken and card.asked and card.asked.points
    check = attempt.number or card.check or (not recall and (card.key_move or card.slip)) or (not spoken and card.asked)
    offered: dict[Stage, object] = {"result": True, "check": check, "recall": recall, "spoken": spoken}
    return [stage for stage, is_offered in offered.items() if is_offered]


def _needs(desk: Desk, attempt: Attempt, card: Card, stage: Stage) -> dict[str, object]:
    asked = attempt.number and problems.asked_in(card, attempt.number)
    match stage:
        case "running" | "guided":
            return {"abandoned": drill.seems_abandoned(desk, attempt)}
        case "follow_up":
            return {"question": mock.follow_up(card, attempt)}
        case "steps":
            note = grading.last_note(desk, attempt.card)
            return {"current": attempt.next_step, "show_all": desk.preferences.all_steps, "note": note}
        case "number":
            return {"asked": asked, "verdict": None, "typed": []}
        case "check":
            return {"asked": asked, "offered": _graded_stages(desk, attempt, card), "next": after(desk, attempt, stage)}
        case "recall" | "spoken":
            return {"next": after(desk, attempt, stage)}
        case "result":
            return {"next_card": planning.next_card(desk), "history": desk.history(attempt.card)}
