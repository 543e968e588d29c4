"""Repair, mock interviews, the question bank and the formula sheet."""

import re
from collections import Counter

from app.practice import mock
from app.store.learners import OWNER
from tests.support import SMALLEST_CARD
from tests.web.learner import answer, drill, grade, log, only_own_cards, stage, standing, start, stored, text


def test_a_retry_gives_the_earlier_steps_and_neither_marks_nor_counts(client, clock):
    drill(client, clock, "bessel", "right", "slipped")
    before = standing(client, "bessel")
    clock.move(days=2)

    for each in ("right", "stalled"):
        url = start(client, "bessel", "retry", index=1, name="Take expectations")
        assert "Centre on the true mean" in text(client.get(url))
        assert "Take expectations" not in text(client.get(url))
        client.post(f"{url}/reveal")
        assert "Practised" in text(grade(client, url, each, first=1))
    drill(client, clock, "bessel", "right", "right")

    assert standing(client, "bessel") == before


def test_a_miss_keeps_its_step_when_the_card_is_edited(client, clock, settings):
    drill(client, clock, "bessel", "right", "slipped")
    before = standing(client, "bessel")["due_at"]
    edited = SMALLEST_CARD.replace("### Take", "### A new step\nWords.\n\n### Take")
    (settings.own_cards / "bessel.md").write_text(edited, "utf-8")

    assert standing(client, "bessel")["due_at"] == before
    assert "A new step not graded Take expectations slipped" in text(client.get("/cards/bessel/grid"))
    assert stored(client, start(client, "bessel", "retry", index=1, name="Take expectations")).steps[0].index == 2


def test_a_guided_pass_shows_each_step_only_after_its_prediction(client):
    url = start(client, "bessel", "guided")
    for index, name in enumerate(["Centre on the true mean", "Take expectations"]):
        assert name not in text(grade(client, url, "right", first=index))
        assert name in text(client.post(f"{url}/show", data={"index": index}))
        reply = grade(client, url, "stalled", first=index)

    assert stage(reply) == "result"
    assert standing(client, "bessel")["state"] == "new"


def test_an_abandoned_guided_pass_gives_way_and_counts_as_seen_when_it_was(client, clock):
    url = start(client, "bessel", "guided")
    client.post(f"{url}/show", data={"index": 0})
    clock.move(days=1)
    drill(client, clock, "bessel", "right", "right")

    assert standing(client, "bessel")["state"] == "passed"


def test_an_open_repair_is_resumed_and_not_replaced(client):
    url = start(client, "bessel", "guided")
    for path in ("/cards", "/cards/bessel"):
        assert re.search(f'href="{url}"[^>]*>Resume', client.get(path).text)


def test_starting_something_else_leads_back_to_a_repair_whose_work_would_be_lost(client):
    url = start(client, "bessel", "retry", index=0, name="Centre on the true mean")
    draft = {"id": "a" * 16, "layer": "work", "at": 1, "text": "So far", "replaces": {}}
    assert client.post(f"{url}/typed?learner={OWNER}", json=draft).json() == {"receipt": "kept"}

    assert start(client, "bessel", "guided") == start(client, "bessel") == url
    client.post(f"{url}/give-up")
    assert start(client, "bessel") != url


def begin_mock(client, minutes=20):
    return client.post("/mocks", data={"minutes": minutes, "loop": "research"})


def play_round(client, clock, page):
    """Answer whatever the round asks, slowly and with a wrong number. Returns every page that it showed."""
    url, pages = page.url.path, [page]
    clock.move(minutes=4)
    pages.append(client.post(f"{url}/reveal"))
    if stored(client, url).card == "full":
        pages += [client.post(f"{url}/follow-up"), answer(client, url, "-1")]
    return pages


def test_a_mock_gives_no_feedback_until_the_end_and_only_a_missed_step_marks(client, clock):
    only_own_cards(client)
    first = play_round(client, clock, begin_mock(client))
    assert begin_mock(client).url == first[-1].url
    *during, debrief = first + play_round(client, clock, first[-1])

    for page in during:
        assert not re.search("sample variance divides|★|Wrong|Take expectations|Any rows", page.text)
    assert any("Why is the plain average" in page.text for page in during)
    assert any("a million rows" in page.text for page in during)

    for _ in range(2):
        url = debrief.url.path
        is_full = stored(client, url).card == "full"
        assert [step.index for step in stored(client, url).steps] == ([1] if is_full else [0, 1])
        debrief = grade(client, url, "right", first=1) if is_full else grade(client, url, "stalled", "right")

    assert all(words in text(debrief) for words in ("Debrief", "Retry from step 1", "Wrong.", "one part in a million"))
    assert (standing(client, "bessel")["state"], standing(client, "full")["state"]) == ("marked", "new")
    assert [(each["kind"], each["marks"]) for each in client.get("/api/attempts").json()] == [("mock", ["stalled"])]


def test_a_stale_follow_up_leads_to_the_debrief_and_keeps_its_ticks(client, clock, settings):
    only_own_cards(client)
    (settings.own_cards / "bessel.md").unlink()
    url = play_round(client, clock, begin_mock(client))[0].url.path
    grade(client, url, "right", first=1)
    client.post(f"{url}/follow-up/said", data={"said": [0]})

    assert "Debrief" in text(client.post(f"{url}/follow-up"))
    assert stored(client, url).spoken.said == [0]


def test_a_mocks_steps_are_seen_when_they_are_graded(client, clock, settings):
    only_own_cards(client)
    (settings.own_cards / "full.md").unlink()
    clock.move(hours=8)
    url = play_round(client, clock, begin_mock(client))[0].url.path
    clock.move(minutes=58)  # past 04:00, yet within an hour of the round
    grade(client, url, "right", "right")
    clock.move(hours=9)
    drill(client, clock, "bessel", "right", "right")

    assert standing(client, "bessel")["state"] == "new"


def test_a_mock_can_be_ended_early_and_left_ungraded(client):
    url = begin_mock(client, 45).url.path
    assert "Your mock interview Resume" in text(client.get("/"))
    client.post(f"/mocks/{stored(client, url).mock}/end")

    assert "1 question in" in text(client.post(f"{url}/give-up"))
    assert {card["state"] for card in client.get("/api/cards").json()} == {"new"}
    assert "Unfinished" not in text(client.get("/"))


def test_ending_a_mock_closes_a_round_that_has_nothing_left_to_grade(client):
    url = begin_mock(client).url.path
    client.post(f"{url}/reveal")
    for step in stored(client, url).steps:
        client.post(f"{url}/steps/{step.index}", data={"grade": "right"})

    assert "Debrief" in text(client.post(f"/mocks/{stored(client, url).mock}/end"))


def test_a_mock_ends_when_no_card_fits_the_minutes_left(client, clock):
    only_own_cards(client)
    page = begin_mock(client)
    clock.move(minutes=12)

    debrief = play_round(client, clock, page)[-1]
    assert (debrief.url.path, stage(debrief)) == (page.url.path, "steps")


def test_a_mock_keeps_to_its_loop_and_favours_weak_cards(client, clock):
    log(client, clock, "knn-bias-variance", "slipped")
    site, chosen = client.app.state.site, Counter()
    for seed in range(30):
        desk = site.desk(OWNER)
        cards = desk.catalog.existing(mock.start(desk, f"m{seed}", 20, "screen").cards)
        assert {card.loop for card in cards} <= {"screen", None}
        chosen.update(card.id for card in cards[:2])
        mock.end(desk, f"m{seed}")
        client.post(f"/attempts/m{seed}-1/delete")

    assert chosen.most_common(1)[0][0] == "knn-bias-variance"


def test_the_bank_filters_by_card_level_and_last_result(client):
    def listed(**filters):
        return re.findall(r"/cards/([\w-]+)/questions/", client.get("/questions", params=filters).text)

    assert listed(card="full", level=3, last="untried") == ["full"]
    assert listed(card="full", level=12) == []
    assert "training-optimism" in listed(card="degrees-of-freedom")

    client.post("/cards/full/questions/a-large-sample", data={"id": "a", "said": [0]})
    assert listed(last="partial") == ["full"]


def test_a_later_result_replaces_the_last(client, clock):
    for id, said in [("a", [0]), ("b", [0, 1])]:
        clock.move(minutes=1)
        client.post("/cards/full/questions/a-large-sample", data={"id": id, "said": said})

    assert "2 of 2" in text(client.get("/questions?card=full"))


def test_the_toolkit_lists_the_cards_that_use_each_move(client):
    trace_trick = (
        client.get("/decks/generalization/toolkit").text.partition("(T)</h2>")[2].partition("Cards that use it")[2]
    )

    assert "/cards/training-optimism" in trace_trick.partition("</p>")[0]
    assert "/cards/dropout" not in trace_trick.partition("</p>")[0]
