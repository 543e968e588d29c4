"""Logging, correcting and deleting attempts, by page and by API."""

from datetime import datetime, timedelta

import fsrs
import pytest

from tests.web.learner import drill, grade, log, standing, start, text

TIME = {"minutes": 1, "seconds": 40}


def test_a_pass_that_gave_mastery_regraded_as_a_miss_is_a_miss_everywhere(client, clock):
    drill(client, clock, "bessel", "right", "right")
    clock.move(days=7)
    url = drill(client, clock, "bessel", "right", "right")
    assert "1 mastered" in text(client.get("/progress"))

    result = client.post(f"{url}/correct", data=TIME | {"step-0": "right", "step-1": "slipped"})

    assert "Before that: 1:40, no marks" in text(result)
    assert "1 mastered" not in text(client.get("/progress"))
    for path in ("/", "/cards", "/cards/bessel", "/progress"):
        clock.move(days=2 if path == "/" else 0)
        assert "slipped on step 2 on Monday" in text(client.get(path)), path
    assert standing(client, "bessel")["streak"] == 0


def test_a_correction_sent_twice_is_kept_once(client, clock):
    url = drill(client, clock, "bessel", "right", "right", seconds=400)
    for _ in range(2):
        result = client.post(f"{url}/correct", data=TIME)

    assert text(result).count("Before that: 6:40") == 1
    assert standing(client, "bessel")["state"] == "passed"


def test_a_stale_form_cannot_undo_a_correction(client, clock):
    url = drill(client, clock, "bessel", "right", "right")
    for _ in range(2):
        assert client.post(f"{url}/correct", data=TIME | {"step-0": "slipped", "known": 0}).is_success

    assert "on another page" in client.post(f"{url}/correct", data=TIME | {"step-0": "right", "known": 0}).text
    assert standing(client, "bessel")["state"] == "marked"


def test_regrading_yesterdays_steps_is_seeing_them(client, clock):
    url = drill(client, clock, "bessel", "slipped", "right")
    clock.move(days=1)
    client.post(f"{url}/correct", data=TIME | {"step-0": "right"})
    drill(client, clock, "bessel", "right", "right")

    assert standing(client, "bessel")["streak"] == 1


def test_a_reveal_that_is_deleted_still_showed_the_answer(client, clock):
    url = start(client, "bessel")
    client.post(f"{url}/reveal")
    for _ in range(2):
        client.post(f"{url}/delete")
    assert "Unfinished" not in text(client.get("/"))

    for state in ("new", "passed"):
        drill(client, clock, "bessel", "right", "right")
        assert standing(client, "bessel")["state"] == state
        clock.move(days=1)


def test_a_miss_from_a_second_device_is_never_dropped_in_silence(client, clock):
    url = drill(client, clock, "bessel", "right")
    grade(client, url, "slipped", "right")
    assert standing(client, "bessel")["state"] == "marked"
    assert "finished on another page" in grade(client, url, "stalled", first=1).text


def test_a_correction_cannot_make_a_clean_attempt_without_its_number(client, clock):
    url = drill(client, clock, "full", "slipped", "right")
    client.post(f"{url}/number/skip")

    for number in ({}, {"number": "skipped"}):
        client.post(f"{url}/correct", data=TIME | {"step-0": "right"} | number)
        assert standing(client, "full")["state"] == "marked"


def test_a_correction_cannot_make_a_clean_attempt_of_ungraded_steps(client):
    url = start(client, "bessel")
    client.post(f"{url}/hint", data={"index": 0})
    client.post(f"{url}/give-up")

    assert client.post(f"{url}/correct", data=TIME).status_code == 422
    assert standing(client, "bessel")["state"] == "marked"


def test_deleting_an_attempt_restores_the_standing_before_it(client, clock):
    drill(client, clock, "bessel", "right", "right")
    before = standing(client, "bessel")
    url = drill(client, clock, "bessel", "slipped", "right")

    for _ in range(2):
        assert client.post(f"{url}/delete").is_success
    assert standing(client, "bessel") == before


@pytest.mark.parametrize(
    ("number", "state"), [("right", "passed"), ("wrong", "marked"), ("skipped", "marked"), ("", "new")]
)
def test_logging_by_page_asks_about_the_number(client, number, state):
    client.patch("/api/settings", json={"timezone": "America/New_York"})
    form = TIME | {"finished_at": "2026-01-05T13:30", "number": number}
    client.post("/cards/full/log", data=form)

    assert standing(client, "full")["state"] == state
    assert all(each["finished_at"] == "2026-01-05T18:30:59Z" for each in client.get("/api/attempts").json())


def test_logging_one_minute_twice_stores_one_attempt_and_hides_no_change(client):
    form = TIME | {"finished_at": "2026-01-05T13:30"}
    replies = [client.post("/cards/bessel/log", data=form | more) for more in ({}, {}, {"mark": "slipped"})]

    assert [reply.status_code for reply in replies] == [200, 200, 422]
    assert len(client.get("/api/attempts").json()) == 1


@pytest.mark.parametrize("id", ["a", "my script #1?", 7])
def test_the_same_id_twice_stores_one_attempt(client, clock, id):
    first, second = log(client, clock, "bessel", id=id), log(client, clock, "bessel", "slipped", id=id)

    assert [first.json()] == [second.json()] == client.get("/api/attempts").json()
    assert first.json()["id"] == str(id)


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"finished_at": "2026-01-05T19:00:01Z"}, 422, "future"),
        ({"finished_at": "2026-01-05T12:00:00"}, 422, "timezone"),
        ({"finished_at": "0001-01-01T00:00:00+14:00"}, 422, "year"),
        ({"seconds": -1}, 422, "seconds"),
        ({"marks": ["sliped"]}, 422, "marks"),
        ({"mark": ["slipped"]}, 422, "mark"),
        ({"card": "nothing"}, 404, "no card"),
        ({"id": "a/b"}, 422, "id"),
    ],
)
def test_a_bad_attempt_is_refused_with_its_cause(client, clock, change, status, cause):
    body = {"card": "bessel", "finished_at": clock.now.isoformat(), "seconds": 100, "marks": []}
    reply = client.post("/api/attempts", json=body | change)

    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)
    assert client.get("/api/attempts").json() == []


def test_a_mastered_card_that_owes_nothing_returns_when_fsrs_says(client, clock):
    scheduler, memory = fsrs.Scheduler(enable_fuzzing=False), fsrs.Card(card_id=1)
    for days, marks, rating in [(0, ["slipped"], "Again"), (2, [], "Good"), (0, [], None), (7, [], "Good")]:
        clock.move(days=days, minutes=1)
        log(client, clock, "bessel", *marks)
        if rating:
            memory, _ = scheduler.review_card(memory, fsrs.Rating[rating], clock.now)

    found = standing(client, "bessel")
    assert (found["due_reason"], datetime.fromisoformat(found["due_at"])) == ("upkeep", memory.due)
    assert memory.due > clock.now + timedelta(days=7)


def test_settings_change_one_field_at_a_time(client):
    client.patch("/api/settings", json={"daily_minutes": 45, "interview_date": "2026-02-01"})
    client.patch("/api/settings", json={"interview_date": None})

    assert client.get("/api/settings").json() == {"timezone": "UTC", "daily_minutes": 45, "interview_date": None}


@pytest.mark.parametrize(
    "change",
    [
        {"timezone": "Mars/Olympus"},
        {"timezone": "../../etc/passwd"},
        {"timezone": "America"},
        {"timezone": None},
        {"daily_minutes": 0},
        {"interview_date": "2206-01-01"},
        {"minutes": 45},
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(client, change):
    before = client.get("/api/settings").json()

    assert client.patch("/api/settings", json={"daily_minutes": 60} | change).status_code == 422
    assert client.get("/api/settings").json() == before


def test_the_browsers_zone_is_taken_only_once(client):
    for zone in ("Europe/Paris", "Asia/Tokyo"):
        client.post("/settings/zone", data={"timezone": zone})

    assert client.get("/api/settings").json()["timezone"] == "Europe/Paris"


def test_a_pass_and_its_one_week_check_are_not_given_the_same_day(client, clock):
    drill(client, clock, "bessel", "right", "right")
    clock.move(days=3)

    assert "One-week check due on Monday: clean in 1:40 last Monday" in text(client.get("/cards/bessel"))
