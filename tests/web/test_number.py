"""The number inside an attempt, and problems on their own."""

import re

import pytest

from tests.web.learner import answer, drill, log, stage, standing, stored, text


@pytest.mark.parametrize(
    ("tries", "marks"),
    [
        (["3"], []),
        (["12/4.01"], []),
        (["2.4", "3"], []),
        (["2.4", "2.4", "3"], []),
        (["nan", "1_0", "9^9^9", "2.4", "1/0", "3"], []),
        (["2.4", "2"], ["wrong_number"]),
        (["2.4", "2", "3"], ["wrong_number"]),
    ],
)
def test_two_readable_tries_are_allowed(client, clock, tries, marks):
    url = drill(client, clock, "full", "right", "right")
    for typed in tries:
        answer(client, url, typed)

    assert [each["marks"] for each in client.get("/api/attempts").json()] == [marks]


def test_nothing_is_given_away_between_the_tries(client, clock):
    url = drill(client, clock, "full", "right", "right")

    between = (
        text(answer(client, url, "2.4")) + text(client.get(f"{url}?stage=check")) + text(client.get("/cards/full"))
    )
    assert "one more try" in between
    assert not any(words in between for words in ("Twelve over four", "divisor is four", "forgets the fitted mean"))
    assert "That forgets the fitted mean" in text(answer(client, url, "3"))


def test_the_number_waits_for_the_steps(client, clock):
    url = drill(client, clock, "full", "right")

    assert stage(answer(client, url, "3")) == "steps"
    assert stored(client, url).number.tries == []


@pytest.mark.parametrize(("first_step", "marks"), [("right", ["wrong_number"]), ("slipped", ["slipped"])])
def test_skipping_marks_only_an_attempt_that_was_clean(client, clock, first_step, marks):
    url = drill(client, clock, "full", first_step, "right")
    client.post(f"{url}/number/skip")

    assert stored(client, url).marks == marks


def test_reading_the_card_before_the_number_gives_the_number_up(client, clock):
    url = drill(client, clock, "full", "right", "right")
    client.post("/look", data={"attempt": stored(client, url).id, "then": "/cards/full"})

    assert standing(client, "full")["state"] == "marked"


def test_the_first_number_is_the_fixed_one_and_later_ones_are_fresh(client, clock):
    numbers = []
    for _ in range(5):
        url = drill(client, clock, "full", "right", "right")
        numbers.append(stored(client, url).number)
        answer(client, url, str(numbers[-1].answers[0]))

    assert [number.problem for number in numbers] == ["five-rows"] + ["any-rows"] * 4
    assert len({number.answers[0] for number in numbers[1:]}) > 1
    assert all(number.answers == [number.values["S"] / (number.values["n"] - 1)] for number in numbers[1:])


@pytest.mark.parametrize(
    ("card", "typed"),
    [
        ("bias-variance", ["0.274", "0.384"]),
        ("ridge-svd", ["0.894", "0.0952"]),
        ("lasso-kkt", ["2", "0", "−0.5"]),
        ("loocv-gcv", ["−0.570"]),
        ("importance-weighting", ["0.625", "2.5", "19.2"]),
    ],
)
def test_a_first_attempt_asks_for_the_running_examples_number(client, clock, card, typed):
    url = drill(client, clock, card, *["right"] * len(standing(client, card)["steps"]))
    answer(client, url, *typed)

    assert standing(client, card)["state"] == "passed"


@pytest.mark.parametrize(
    ("problem", "typed", "verdict"),
    [
        ("five-rows", "3", "Right."),
        ("five-rows", "12/5", "Wrong. That forgets the fitted mean."),
        ("five-rows", "<b>", "Can't read"),
        ("the-divisor", "(n^2 - 1)/(n + 1)", "Right."),
        ("the-divisor", "n", "Wrong."),
    ],
)
def test_a_problem_on_its_own_gives_a_verdict_and_moves_no_standing(client, problem, typed, verdict):
    reply = client.post(f"/cards/full/problems/{problem}/check", data={"seed": 1, "typed": typed})

    assert text(reply).startswith(verdict)
    assert standing(client, "full")["state"] == "new"


def test_each_regression_card_can_be_passed(client, clock):
    cards = [card for card in client.get("/api/cards").json() if card["deck"] == "regression"]
    for card in cards:
        url = drill(client, clock, card["id"], *["right"] * len(card["steps"]))
        answer(client, url, *(f"{value:.4g}" for value in stored(client, url).number.answers))

    assert [standing(client, card["id"])["state"] for card in cards] == ["passed"] * 9


def test_fixed_problems_are_listed_first(client):
    assert re.findall(r"<h2>([\w ]+?) *<", client.get("/cards/full/problems").text)[0] == "Five rows"


def test_a_mixed_round_draws_only_on_cards_that_were_seen(client, clock):
    assert "Drill one first" in text(client.get("/problems"))
    log(client, clock, "full")
    log(client, clock, "bessel")

    assert set(re.findall(r"/cards/([\w-]+)/problems/[\w-]+/check", client.get("/problems").text)) == {"full"}
