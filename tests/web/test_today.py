"""Today, the plan, the checklist and the diagnosis."""

import re

import pytest
from icalendar import Calendar

from app.practice import preferences
from app.store.learners import OWNER
from tests.web.learner import answer, drill, grade, log, only_own_cards, standing, start, text


def planned(client, day=0):
    return client.get("/api/plan").json()["days"][day]["cards"]


def offered(client):
    return re.search(r'action="/cards/([\w-]+)/start"', client.get("/").text)[1]


def test_the_first_day_is_new_cards_in_deck_order_within_the_minutes(client):
    assert planned(client) == ["excess-risk", "bias-variance", "training-optimism"]
    assert "3 cards, about 24 min" in text(client.get("/"))
    assert offered(client) == "excess-risk"


def test_due_cards_come_first_and_the_most_overdue_leads(client, clock):
    log(client, clock, "dropout", "stalled")
    clock.move(days=1)
    log(client, clock, "bessel", "slipped")
    clock.move(days=3)

    assert planned(client) == ["dropout", "bessel", "excess-risk"]
    assert "48-hour check, 2 days overdue: stalled on Monday" in text(client.get("/"))


def test_an_unfinished_attempt_comes_before_all(client):
    url = start(client, "dropout")

    assert re.search(r'href="([^"]+)" data-key="Enter"', client.get("/").text)[1] == url


def test_a_finished_day_says_what_comes_when_and_offers_more(client, clock):
    for card in planned(client):
        log(client, clock, card, "slipped")

    page = text(client.get("/"))
    assert "Done for today On Wednesday" in page
    assert offered(client) == "degrees-of-freedom"


def test_what_comes_next_skips_a_day_off(client, clock):
    preferences.change(client.app.state.site.desk(OWNER), days_off=frozenset({2}))
    for card in planned(client):
        log(client, clock, card, "slipped")

    assert "Done for today On Thursday" in text(client.get("/"))


def test_with_an_interview_ahead_what_comes_when_follows_the_plan(client, clock):
    client.patch("/api/settings", json={"interview_date": "2026-01-08"})
    for card in planned(client):
        id = log(client, clock, card).json()["id"]

    page = text(client.get("/"))
    assert "Done for today Tomorrow" in page
    assert "12 Jan" not in page
    assert "due on 12 Jan. That is too late for your interview" in text(client.get(f"/attempts/{id}"))


def test_a_due_card_is_not_offered_while_it_could_not_count(client, clock):
    log(client, clock, "bessel", "slipped")
    clock.move(days=2)
    assert "bessel" in planned(client)

    client.post(f"{start(client, 'bessel', 'guided')}/show", data={"index": 0})
    assert "bessel" not in planned(client)
    assert "bessel" in planned(client, 1)


def test_a_deck_that_is_off_leaves_the_plan_and_keeps_its_standings(client, clock):
    log(client, clock, "dropout", "slipped")
    only_own_cards(client)
    clock.move(days=2)

    assert planned(client) == ["bessel", "full"]
    assert standing(client, "dropout")["state"] == "marked"
    assert "Generalization Switched off" in text(client.get("/progress"))
    assert standing(client, "hat-matrix")["deck"] == "regression"


def test_a_screen_selects_its_own_cards_and_keeps_those_begun(client, clock):
    log(client, clock, "dropout", "slipped")
    client.post("/settings/schedule", data={"daily_minutes": 60, "loop": "screen", "interview_date": "2026-01-26"})

    cards = {card for day in client.get("/api/plan").json()["days"] for card in day["cards"]}
    assert {standing(client, card)["number"] for card in cards} == {1, 2, 3, 4, 5, 18, 15, None}


def test_following_today_for_three_weeks_masters_every_card(client, clock):
    client.patch("/api/settings", json={"interview_date": "2026-01-26"})
    assert client.get("/api/plan").json()["at_risk"] == []
    for _ in range(21):
        for card in planned(client):
            log(client, clock, card)
        assert planned(client) == []
        clock.move(days=1)

    assert {card["state"] for card in client.get("/api/cards").json() if card["deck"] != "regression"} == {"mastered"}


def test_the_plan_says_how_many_minutes_would_be_enough(client):
    client.patch("/api/settings", json={"interview_date": "2026-01-12"})
    needed = client.get("/api/plan").json()["minutes_needed"]
    assert f"{needed} minutes a day would fix that" in text(client.get("/plan"))
    assert "would get no attempt at all" in text(client.get("/plan"))
    assert "At risk" in text(client.get("/plan/outlook"))

    client.patch("/api/settings", json={"daily_minutes": needed})
    assert client.get("/api/plan").json()["at_risk"] == []


def test_the_learners_own_grading_time_replaces_the_usual_four_minutes(client, clock):
    for _ in range(5):
        url = drill(client, clock, "bessel", "right")
        clock.move(minutes=2)
        grade(client, url, "right", first=1)
    assert "4 minutes to grade" in text(client.get("/plan"))

    clock.move(days=1)
    assert "2 minutes to grade" in text(client.get("/plan"))


def test_a_day_can_be_taken_off_but_not_every_weekday(client):
    client.post("/plan/day-off", data={"day": "2026-01-05", "off": True})
    assert planned(client) == []
    assert "A day off" in text(client.get("/"))

    every_day = {"daily_minutes": 30, "loop": "research", "days_off": list(range(7))}
    assert client.post("/settings/schedule", data=every_day).status_code == 422


def test_calendar_events_keep_their_ids_when_the_plan_changes(client, clock):
    def events():
        return {str(event.start): event.uid for event in Calendar.from_ical(client.get("/plan.ics").text).events}

    before = events()
    log(client, clock, "excess-risk", "slipped")

    assert len(set(before.values())) == len(before) > 5
    assert all(before.get(day, uid) == uid for day, uid in events().items())


def test_levels_of_the_bank_are_suggested_as_the_cards_are_met(client, clock):
    cards = [card["id"] for card in client.get("/api/cards").json()]
    assert "questions of levels" not in text(client.get("/"))
    for card in cards[:5]:
        log(client, clock, card)
    assert "questions of levels 1 and 2" in text(client.get("/"))
    log(client, clock, cards[18])
    assert "questions of levels 3 and 4" in text(client.get("/"))


def test_one_miss_is_no_diagnosis_and_two_are_one_click_from_a_retry(client, clock):
    drill(client, clock, "bessel", "right", "slipped")
    assert "Nothing has gone wrong twice" in text(client.get("/progress"))

    clock.move(days=2)
    drill(client, clock, "bessel", "right", "stalled")
    page = text(client.get("/progress"))
    assert "You missed “Take expectations” in 2 of the last 2 attempts. Retry from step 2" in page
    assert "Misses by mark appear after 5 attempts" in page


def test_the_diagnosis_counts_marks_and_caught_slips(client, clock):
    for seconds in (100, 100, 200, 200):
        log(client, clock, "bessel", "looked", seconds=seconds)
    url = drill(client, clock, "full", "right", "right")
    answer(client, url, "2.4")
    answer(client, url, "2")

    page = text(client.get("/progress"))
    assert "Looked 4 of 5 attempts Stalled 0 of 5 attempts Slipped 0 of 5 attempts Wrong number 1 of 5" in page
    assert "Over time 2 of 5 attempts" in page
    assert "That forgets the fitted mean" in page


@pytest.mark.parametrize(
    ("query", "first"), [("HOERL", "hoerl-kennard"), ("bias-variance decomposition", "bias-variance"), ("hugs", "full")]
)
def test_search_reads_titles_and_text(client, query, first):
    assert re.search(r"/cards/([\w-]+)/start", client.get("/cards", params={"q": query}).text)[1] == first


def test_a_search_stays_text(client):
    page = client.get("/cards", params={"q": '"><script>alert(1)'})

    assert "<script>alert" not in page.text
    assert "No card holds all of those words" in text(page)


@pytest.mark.parametrize(
    "path", ["/nowhere", "/cards/nothing", "/attempts/nothing", "/decks/nothing", "/mocks/nothing"]
)
def test_a_wrong_address_gets_a_plain_page(client, path):
    page = client.get(path, headers={"Accept": "text/html"})

    assert page.status_code == 404
    assert "Go to Today" in text(page)


def test_steps_with_one_name_are_told_apart(client, clock, settings):
    card = "# T\n## Statement\nS\n## Derivation\n1. Substitute: a\n2. Expand: b\n3. Substitute: c\n"
    (settings.own_cards / "twice.md").write_text(card, "utf-8")
    for _ in range(2):
        drill(client, clock, "twice", "right", "right", "slipped")

    assert "Retry from step 3" in text(client.get("/progress"))
