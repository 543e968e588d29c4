"""A clean attempt counts only if the answer has not just been seen, however it was seen."""

from random import Random

import pytest

from tests.web.learner import answer, drill, grade, log, only_own_cards, standing, start, text


@pytest.mark.parametrize(("how", "then"), [("retry", "reveal"), ("guided", "show")])
def test_grading_part_of_an_old_repair_is_seeing_the_answer(client, clock, how, then):
    log(client, clock, "bessel")
    clock.move(minutes=1)
    url = start(client, "bessel", how, index=0, name="Centre on the true mean")
    client.post(f"{url}/{then}", data={"index": 0})
    clock.move(days=7)
    grade(client, url, "slipped")

    drill(client, clock, "bessel", "right", "right")
    assert standing(client, "bessel")["state"] == "passed"


def test_a_guided_pass_that_showed_nothing_does_not_cost_the_day(client, clock):
    client.post(f"{start(client, 'bessel', 'guided')}/give-up")
    drill(client, clock, "bessel", "right", "right")

    assert standing(client, "bessel")["state"] == "passed"


def test_a_stage_left_open_for_days_moves_no_standing(client, clock):
    url = drill(client, clock, "full", "slipped", "right")
    answer(client, url, "3")
    clock.move(days=2)
    client.post(f"{url}/recall")
    clock.move(minutes=1)
    log(client, clock, "full")
    before = standing(client, "full")
    clock.move(days=1)
    client.post(f"{url}/spoken")

    assert before["state"] == "passed"
    assert standing(client, "full") == before


def test_an_attempt_logged_in_the_minute_of_a_guided_pass_does_not_count(client, clock):
    clock.move(seconds=5)
    client.post(f"{start(client, 'bessel', 'guided')}/show", data={"index": 0})
    clock.move(seconds=20)
    client.post("/cards/bessel/log", data={"minutes": 2, "finished_at": "2026-01-05T19:00"})

    assert len(client.get("/api/attempts").json()) == 1
    assert standing(client, "bessel")["state"] == "new"


def test_an_attempt_that_was_given_up_still_owes_its_number(client):
    url = start(client, "full")
    client.post(f"{url}/hint", data={"index": 0})
    client.post(f"{url}/give-up")
    client.post(f"{url}/correct", data={"minutes": 1, "step-0": "right", "step-1": "right"})

    assert client.get("/api/attempts").json()[0]["marks"] == ["wrong_number"]


def test_the_next_card_is_never_one_whose_clock_is_already_running(client, clock):
    only_own_cards(client)
    start(client, "full")

    assert "Start the next card" not in text(client.get(drill(client, clock, "bessel", "right", "right")))


@pytest.mark.parametrize(("how", "later"), [("guided", "show"), ("guided", "steps/0"), ("retry", "reveal")])
def test_going_on_with_a_repair_never_makes_an_earlier_attempt_count(client, clock, how, later):
    log(client, clock, "bessel")
    clock.move(days=7)
    url = start(client, "bessel", how, index=1, name="Take expectations")
    client.post(f"{url}/show", data={"index": 0})
    clock.move(minutes=10)
    log(client, clock, "bessel")
    clock.move(days=1)
    client.post(f"{url}/{later}", data={"index": 1, "grade": "right"})

    assert standing(client, "bessel")["state"] == "passed"


def test_grading_over_several_days_never_makes_an_earlier_attempt_count(client, clock):
    url = start(client, "bessel")
    client.post(f"{url}/reveal")
    clock.move(days=1)
    grade(client, url, "right")
    clock.move(minutes=10)
    log(client, clock, "bessel")
    clock.move(days=1)
    grade(client, url, "right", first=1)

    assert standing(client, "bessel")["streak"] == 1


@pytest.mark.parametrize(
    ("resumed", "on_view", "state"), [(True, False, "passed"), (False, True, "passed"), (False, False, "mastered")]
)
def test_an_old_repair_costs_the_day_only_if_its_steps_were_on_view(client, clock, resumed, on_view, state):
    log(client, clock, "bessel")
    clock.move(days=6)
    url = start(client, "bessel", "guided")
    page = client.post(f"{url}/show", data={"index": 0})
    assert 'name="on_view" value="True"' in page.text
    assert 'name="on_view" value="False"' in client.get("/").text
    clock.move(days=1)
    if resumed:
        client.get(url)
    client.post(f"{url}/give-up", data={"on_view": on_view})

    drill(client, clock, "bessel", "right", "right")
    assert standing(client, "bessel")["state"] == state


@pytest.mark.parametrize("seed", range(4))
def test_nothing_done_in_a_repair_ever_raises_a_streak(client, clock, seed):
    chance, url = Random(seed), start(client, "bessel", "guided")
    for _ in range(60):
        clock.move(minutes=chance.choice([1, 1, 90, 1000]))
        if chance.random() < 0.3:
            log(client, clock, "bessel")
        before, index = standing(client, "bessel")["streak"], chance.randrange(2)
        match chance.choice(["guided", "retry", "show", "show", "reveal", f"steps/{index}", "give-up", "resume"]):
            case "guided" | "retry" as how:
                url = start(client, "bessel", how, index=1, name="Take expectations")
            case "resume":
                client.get(url)
            case action:
                client.post(f"{url}/{action}", data={"index": index, "grade": "right"})
        assert standing(client, "bessel")["streak"] <= before
