"""An attempt from Start to its result."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import FULL_CARD
from tests.web.learner import answer, drill, grade, log, stage, standing, start, stored, text

SECRETS = ["Centre on", "Take expectations", "hidden centre", "divisor is four", "true mean", "Five rows", "hugs"]
SECRETS += ["second term", "first sum", "A large sample"]


def graded(client):
    return client.get("/api/attempts").json()


def test_nothing_but_the_statement_and_its_symbols_comes_before_reveal(client, clock):
    for _ in range(2):
        drill(client, clock, "full", "slipped", "slipped")
        client.post(f"{start(client, 'full')}/number/skip")
    earlier = graded(client)[0]["id"]
    url = start(client, "full")
    paths = [url, f"{url}/symbols", f"{url}/steps?all=true", f"{url}/steps/0/text", f"{url}/steps/0/symbols"]
    paths += [f"{url}?stage={name}" for name in ("number", "check", "recall", "spoken", "result")]
    paths += [f"/attempts/{earlier}/steps/0/{part}" for part in ("text", "symbols")]
    paths += [
        "/questions?card=full",
        "/",
        "/cards?q=sample",
        "/progress",
        "/problems",
        "/cards/full",
        f"/attempts/{earlier}",
    ]
    paths += [f"/cards/full/{part}" for part in ("problems", "symbols", "grid", "questions/a-large-sample")]

    for path in paths:
        assert not [secret for secret in SECRETS if secret in client.get(path).text], path
    assert "the number of rows" in client.get(f"{url}/symbols").text
    assert stored(client, url).marks == []


@pytest.mark.parametrize(("seconds", "state"), [(170, "passed"), (180, "passed"), (181, "marked"), (860, "marked")])
def test_the_clock_stops_at_reveal_however_long_grading_takes(client, clock, seconds, state):
    url = start(client, "bessel")
    clock.move(seconds=seconds)
    client.post(f"{url}/reveal")
    clock.move(minutes=5)
    client.post(f"{url}/reveal")
    grade(client, url, "right", "right")

    assert [each["seconds"] for each in graded(client)] == [seconds]
    assert standing(client, "bessel")["state"] == state


def test_a_long_attempt_at_a_three_star_card_is_stored_uncapped(client, clock):
    url = drill(client, clock, "dropout", *["right"] * len(standing(client, "dropout")["steps"]), seconds=860)
    client.post(f"{url}/number/skip")

    assert [(each["seconds"], each["marks"]) for each in graded(client)] == [(860, [])]


def test_starts_from_many_tabs_share_one_attempt(client):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: start(client, "bessel"), range(16)))) == 1


def test_a_grade_sent_again_changes_nothing(client, clock):
    url = drill(client, clock, "bessel", "right", "right")

    assert stage(grade(client, url, "right", first=1)) == "result"
    assert grade(client, url, "slipped", first=1).status_code == 422
    assert [each["marks"] for each in graded(client)] == [[]]


def test_steps_cannot_be_graded_before_reveal(client):
    url = start(client, "bessel")

    assert stage(grade(client, url, "right", "right")) == "running"
    assert [step.grade for step in stored(client, url).steps] == [None, None]


def test_going_back_changes_a_grade(client, clock):
    url = drill(client, clock, "bessel", "slipped")
    assert "Centre on the true mean" in text(client.get(f"{url}/steps?at=0"))
    client.post(f"{url}/steps/0", data={"grade": "right", "was": "slipped"})
    grade(client, url, "right", first=1)

    assert standing(client, "bessel")["state"] == "passed"


def test_a_tab_that_never_saw_a_miss_cannot_overwrite_it(client, clock):
    url = drill(client, clock, "bessel", "slipped")
    grade(client, url, "right", "right")

    assert standing(client, "bessel")["state"] == "marked"


def test_a_hint_shows_one_step_and_marks(client):
    url = start(client, "bessel")
    for _ in range(2):
        shown = text(client.post(f"{url}/hint", data={"index": 0}))
    assert "Centre on the true mean" in shown
    assert "Take expectations" not in shown

    client.post(f"{url}/reveal")
    grade(client, url, "right", "right")
    assert graded(client)[0]["marks"] == ["looked"]


def test_a_discarded_attempt_leaves_no_trace_unless_the_learner_looked(client):
    client.post(f"{start(client, 'bessel')}/give-up")
    assert graded(client) == []

    url = start(client, "bessel")
    client.post(f"{url}/hint", data={"index": 0})
    client.post(f"{url}/give-up")
    assert standing(client, "bessel")["due_reason"] == "48h"


def test_a_revealed_attempt_cannot_be_discarded(client, clock):
    url = drill(client, clock, "bessel", "slipped")
    client.post(f"{url}/give-up")

    assert stored(client, url).state == "revealed"


@pytest.mark.parametrize(
    "path", ["/cards/bessel", "/decks/generalization/formula-sheet", "/decks/generalization/conventions"]
)
def test_a_page_that_could_help_asks_first_and_then_records_a_look(client, path):
    url = start(client, "bessel")
    assert "Look anyway" in text(client.get(path))
    assert stored(client, url).marks == []

    opened = client.post("/look", data={"attempt": stored(client, url).id, "then": path})
    assert opened.url.path == path
    assert "Look anyway" not in text(opened)
    assert stored(client, url).marks == ["looked"]


@pytest.mark.parametrize("then", ["//example.com", "https://example.com", "/\\example.com"])
def test_a_look_leads_only_to_this_site(client, then):
    assert client.post("/look", data={"attempt": "x", "then": then}).status_code == 422


def test_an_attempt_left_overnight_is_offered_for_discarding_and_not_graded(client, clock):
    url = start(client, "bessel")
    clock.move(hours=9)

    assert "Discard" in text(client.get("/"))
    assert "If you were called away, discard" in text(client.get(url))
    assert graded(client) == []


def test_grading_the_next_morning_is_seeing_the_answer_that_morning(client, clock):
    url = drill(client, clock, "bessel", "right")
    clock.move(hours=14)
    grade(client, url, "right", first=1)

    again = drill(client, clock, "bessel", "right", "right")
    assert standing(client, "bessel")["streak"] == 1
    assert "It does not count" in text(client.get(again))


def test_a_note_is_shown_at_the_next_grading_as_text(client, clock):
    url = drill(client, clock, "bessel", "slipped", "right")
    client.post(f"{url}/note", data={"note": "<b>Centre</b> first"})

    url = start(client, "bessel")
    assert "Centre" not in client.get(url).text
    assert "&lt;b&gt;Centre&lt;/b&gt; first" in client.post(f"{url}/reveal").text


def test_a_card_removed_during_an_attempt_does_not_break_it(client, settings):
    url = start(client, "full")
    (settings.own_cards / "full.md").unlink()
    client.post(f"{url}/reveal")
    grade(client, url, "right", "right")

    assert "The divisor" not in text(client.get("/cards"))
    assert "Right." in text(answer(client, url, "3"))
    assert "Clean" in text(client.get(url))
    assert "whose file is gone: full" in text(client.get("/progress"))
    (settings.own_cards / "back.md").write_text(FULL_CARD, "utf-8")
    assert standing(client, "full")["state"] == "passed"


def test_the_stages_after_the_number_are_recorded_and_never_mark(client, clock):
    url = drill(client, clock, "full", "right", "right")
    answer(client, url, "3")

    assert "Add and subtract the true mean" not in text(client.get(f"{url}?stage=recall"))
    assert "Wrong. You picked S" in text(client.post(f"{url}/recall", data={"move": ["S"]}))
    assert "Wrong." in text(client.post(f"{url}/recall", data={"move": ["A", "E"]}))
    assert stage(client.post(f"{url}/recall/slip", data={"named": False})) == "spoken"
    result = text(client.post(f"{url}/spoken", data={"said": [1, 7]}))

    assert "Key move: missed" in result
    assert "1 of 2 points" in result
    assert "A large sample" in result
    assert standing(client, "full")["state"] == "passed"


def test_stages_that_are_turned_off_show_their_content_with_the_check(client, clock):
    client.post("/settings", data={"timezone": "UTC", "daily_minutes": 30, "loop": "research"})
    url = drill(client, clock, "full", "right", "right")

    shown = text(answer(client, url, "3"))
    assert all(words in shown for words in ("Add and subtract the true mean", "Forgetting that", "hugs the sample"))
    assert stage(client.get(f"{url}?stage=spoken")) == "result"


def test_a_stall_suggests_the_background_card(client, clock):
    url = drill(client, clock, "full", "stalled", "right")
    client.post(f"{url}/number/skip")

    assert "/cards/hat-matrix" in client.get(url).text


def test_a_logged_attempt_does_not_disturb_one_under_way(client, clock):
    url = start(client, "bessel")
    log(client, clock, "bessel", "slipped")

    assert start(client, "bessel") == url
