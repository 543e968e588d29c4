"""Histories and the standing that each must give, from the API down to the database."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.web.learner import standing

UTC, NEW_YORK = ZoneInfo("UTC"), ZoneInfo("America/New_York")
CARD_WITH_STARS = {1: "bias-variance", 2: "ridge-svd", 3: "dropout"}

# Stars, zone, attempts (local finish time, seconds, marks), and then state, streak, reason and due time in UTC.
CASES = {
    "slip": (1, UTC, [("01-05 19:00", 100, "slipped")], ("marked", 0, "48h", "01-07 19:00")),
    "48-hour check passed": (
        1,
        UTC,
        [("01-05 19:00", 100, "looked"), ("01-07 19:30", 100)],
        ("passed", 1, "week", "01-14 19:30"),
    ),
    "whole ladder": (
        1,
        UTC,
        [("01-05 19:00", 100, "stalled"), ("01-07 19:30", 100), ("01-14 20:00", 100)],
        ("mastered", 2, "upkeep", None),
    ),
    "morning of the due day": (
        2,
        UTC,
        [("01-05 21:00", 300, "slipped"), ("01-07 07:00", 300)],
        ("passed", 1, "week", "01-14 07:00"),
    ),
    "late check": (
        2,
        UTC,
        [("01-05 19:00", 300, "slipped"), ("01-20 19:00", 300)],
        ("passed", 1, "week", "01-27 19:00"),
    ),
    "first pass": (3, UTC, [("01-05 19:00", 500)], ("passed", 1, "week", "01-12 19:00")),
    "on the limit": (1, UTC, [("01-05 19:00", 180)], ("passed", 1, "week", "01-12 19:00")),
    "one second over": (2, UTC, [("01-05 19:00", 361)], ("marked", 0, "48h", "01-07 19:00")),
    "two passes in a day": (1, UTC, [("01-05 09:00", 100), ("01-05 21:00", 100)], ("passed", 1, "week", "01-12 09:00")),
    "retry after a miss": (
        1,
        UTC,
        [("01-05 19:00", 100, "slipped"), ("01-05 19:10", 100)],
        ("marked", 0, "48h", "01-07 19:00"),
    ),
    "miss after a pass": (
        1,
        UTC,
        [("01-05 09:00", 100), ("01-05 21:00", 100, "stalled")],
        ("marked", 0, "48h", "01-07 21:00"),
    ),
    "early pass": (
        1,
        UTC,
        [("01-05 19:00", 100, "slipped"), ("01-06 19:00", 100)],
        ("passed", 1, "48h", "01-07 19:00"),
    ),
    "mastered but owing the week": (
        1,
        UTC,
        [("01-05 19:00", 100, "slipped"), ("01-06 19:00", 100), ("01-07 19:00", 100)],
        ("mastered", 2, "week", "01-14 19:00"),
    ),
    "miss after mastery": (
        1,
        UTC,
        [("01-05 19:00", 100), ("01-12 19:00", 100), ("02-02 19:00", 100, "slipped")],
        ("marked", 0, "48h", "02-04 19:00"),
    ),
    "UTC midnight": (1, NEW_YORK, [("01-05 18:30", 100), ("01-05 19:30", 100)], ("passed", 1, "week", "01-12 23:30")),
    "local midnight": (1, NEW_YORK, [("01-05 23:50", 100), ("01-06 00:10", 100)], ("passed", 1, "week", "01-13 04:50")),
    "clocks go forward": (1, NEW_YORK, [("03-06 23:30", 100, "slipped")], ("marked", 0, "48h", "03-09 04:30")),
    "due day after clocks go forward": (
        1,
        NEW_YORK,
        [("03-06 23:30", 100, "slipped"), ("03-08 20:00", 100)],
        ("passed", 1, "week", "03-16 00:00"),
    ),
    "logged out of order": (
        1,
        UTC,
        [("01-07 19:30", 100), ("01-05 19:00", 100, "slipped")],
        ("passed", 1, "week", "01-14 19:30"),
    ),
    "across the turnover": (1, UTC, [("01-06 03:50", 100), ("01-06 04:10", 100)], ("passed", 1, "week", "01-13 03:50")),
    "evening then morning": (
        1,
        UTC,
        [("01-05 22:00", 100), ("01-06 07:00", 100)],
        ("mastered", 2, "week", "01-12 22:00"),
    ),
    "wrong number": (1, UTC, [("01-05 19:00", 100, "wrong_number")], ("marked", 0, "48h", "01-07 19:00")),
}


def moment(text, zone):
    return datetime.fromisoformat(f"2026-{text}").replace(tzinfo=zone)


@pytest.mark.parametrize(("stars", "zone", "attempts", "expected"), CASES.values(), ids=CASES)
def test_standing(client, clock, stars, zone, attempts, expected):
    clock.move(days=100)
    card = CARD_WITH_STARS[stars]
    client.patch("/api/settings", json={"timezone": zone.key})
    for finished, seconds, *marks in attempts:
        body = {"card": card, "finished_at": moment(finished, zone).isoformat(), "seconds": seconds, "marks": marks}
        assert client.post("/api/attempts", json=body).status_code == 201

    # Each attempt keeps its own zone, so moving rewrites nothing.
    client.patch("/api/settings", json={"timezone": "Asia/Tokyo"})

    found, (*words, due) = standing(client, card), expected
    assert [found["state"], found["streak"], found["due_reason"]] == words
    assert due is None or datetime.fromisoformat(found["due_at"]) == moment(due, UTC)
