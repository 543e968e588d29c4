"""Files dropped into the data directory, as the app shows them."""

import re

from tests.decks.files import card_text, write
from tests.web.learner import drill, grade, log, only_own_cards, stage, standing, start, stored, text


def test_a_dropped_deck_is_drillable_with_its_macros_images_and_links(client, clock, settings):
    write(settings.own_cards, "my stats/deck.md", "---\nmacros:\n  \\tr: \\operatorname{tr}\n---\n# Stats")
    write(settings.own_cards, "my stats/a b.png", b"picture")
    write(settings.own_cards, "my stats/new.md", card_text("$\\tr A$ ![a](<a b.png>) [b](../bessel.md)"))
    page = client.get("/cards/new").text
    assert "bad-tex" not in page and '<a href="/cards/bessel">b</a>' in page
    assert client.get(re.search(r'src="(/images/[^"]+)"', page)[1]).content == b"picture"
    drill(client, clock, "new", "right")
    assert standing(client, "new")["state"] == "passed"


def test_a_card_of_three_headings_goes_through_the_plan_the_repairs_and_a_mock(client, clock, settings):
    for file in settings.own_cards.glob("*.md"):
        file.unlink()
    write(settings.own_cards, "bare.md", card_text())
    only_own_cards(client)
    assert client.get("/api/plan").json()["days"][0]["cards"] == ["bare"]
    for path in ("", "/problems", "/symbols", "/grid", "/log"):
        assert client.get(f"/cards/bare{path}").status_code == 200
    assert stage(client.get(drill(client, clock, "bare", "stalled"))) == "result"
    for how, form in [("guided", {}), ("retry", {"index": 0, "name": "The derivation"})]:
        url = start(client, "bare", how, **form)
        client.post(f"{url}/show", data={"index": 0})
        client.post(f"{url}/reveal")
        grade(client, url, "right")
        assert stored(client, url).state == "graded"
    clock.move(days=2)
    round = client.post("/mocks", data={"minutes": 20, "loop": "screen"})
    assert "Show it." in round.text
    client.post(f"{round.url.path}/reveal")
    assert grade(client, round.url.path, "slipped").status_code == 200
    assert stored(client, round.url.path).marks == ["slipped"]
    assert all(client.get(path).status_code == 200 for path in ("/", "/plan", "/progress", "/practice"))


def test_bad_tex_is_shown_as_written_listed_with_its_line_and_spares_the_other_steps(client, settings):
    write(settings.own_cards, "bad.md", card_text("1. $a$\n2. $b$\n3. $c$\n4. So $\\tr A$"))
    steps = re.findall(r'step-body">(.*?)</section>', client.get("/cards/bad").text, re.DOTALL)
    assert ['class="katex"' in step for step in steps] == [True, True, True, False]
    assert r">$\tr A$</code>" in steps[3]
    assert "/editor/faults" in client.get("/cards").text
    while "/editor/faults" in client.get("/editor/faults").text:
        pass
    assert r"bad.md Line 8: Undefined control sequence: \tr." in text(client.get("/cards"))


def test_a_miss_keeps_its_step_and_date_through_a_typo_and_a_new_step(client, clock, settings):
    file = write(settings.own_cards, "a.md", card_text("### One\nteh\n### Two\nb\n### Three\nc"))
    url = drill(client, clock, "a", "right", "right", "slipped")
    due = standing(client, "a")["due_at"]
    file.write_text(card_text("### One\nthe\n### New\nn\n### Two\nb\n### Three\nc"))
    assert standing(client, "a")["due_at"] == due
    assert [step.name for step in stored(client, url).misses] == ["Three"]
    assert "· Three" in text(client.get("/cards/a"))


def test_an_attempt_goes_on_with_its_own_text_while_the_file_breaks(client, settings):
    url = start(client, "bessel")
    write(settings.own_cards, "bessel.md", "$$")
    assert "Centre on the true mean" in client.post(f"{url}/reveal").text
    grade(client, url, "right", "right")
    assert stored(client, url).state == "graded"


def test_history_follows_a_file_that_is_moved_or_removed_and_put_back(client, clock, settings):
    log(client, clock, "bessel")
    content = (settings.own_cards / "bessel.md").read_bytes()
    (settings.own_cards / "bessel.md").unlink()
    assert client.get("/cards/bessel").status_code == 404
    write(settings.own_cards, "stats/renamed.md", content)
    assert standing(client, "bessel")["state"] == "passed"


def test_a_card_with_no_id_keeps_its_history_when_moved_and_is_offered_it_when_renamed(client, clock, settings):
    file = write(settings.own_cards, "stats/old.md", card_text())
    log(client, clock, "old")
    file = file.rename(settings.own_cards / "old.md")
    assert standing(client, "old")["state"] == "passed"
    file = file.rename(settings.own_cards / "new.md")
    assert "its earlier id, “old”" in text(client.get("/cards"))
    assert "earlier id" not in client.post("/editor/restore-id", data={"card": "new"}).text
    assert standing(client, "old")["state"] == "passed"
    assert file.read_text() == "---\nid: old\n---\n" + card_text()
