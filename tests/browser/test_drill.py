"""The daily drill in a real browser."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from app.store.learners import OWNER
from tests.browser.board import Board
from tests.browser.drilling import at_stage, begin, current, press


def test_slip_then_48_hours_then_a_week_is_mastery(page, clock):
    def grade(*grades):
        clock.move(seconds=100)
        page.get_by_role("button", name="Reveal").click()
        for step, name in enumerate(grades, 1):
            page.get_by_role("form", name=f"Grade step {step}").get_by_role("button", name=name).click()

    def from_today(reason):
        page.goto("/")
        expect(page.locator(".hero")).to_contain_text(reason)
        page.get_by_role("button", name="Start", exact=True).click()

    page.goto("/cards?q=bessel")
    page.get_by_role("button", name="Start").click()
    grade("Right", "Slipped")
    expect(page.locator("#stage")).to_contain_text("48-hour check due on Wednesday")

    clock.move(hours=48)
    from_today("48-hour check: slipped on step 2 on Monday")
    grade("Right", "Right")
    expect(page.locator("#stage")).to_contain_text("One-week check due on 14 Jan")

    clock.move(days=7)
    from_today("One-week check: clean in 1:40 on 7 Jan")
    grade("Right", "Right")
    expect(page.locator("#stage")).to_contain_text("Mastered")
    page.goto("/progress")
    expect(page.get_by_role("img", name="Ticked", exact=True)).to_have_count(1)


def test_every_card_goes_through_every_stage_by_keyboard_alone(page, server, api):
    deck = "generalization"
    cards = [card for card in api.get("/cards").json() if card["deck"] == deck]
    for card in cards:
        begin(page, card["id"])
        press(page, "r", "steps")
        for left in reversed(range(len(card["steps"]))):
            assert page.evaluate(NOTHING_SCROLLS_SIDEWAYS), card["id"]
            press(page, "1", "steps" if left else "number")
        for box, value in enumerate(current(page, server).number.answers):
            if box:
                page.keyboard.press("Tab")
            page.keyboard.type(f"{value:.4g}")
        press(page, "Enter", "check")
        assert page.evaluate(NOTHING_SCROLLS_SIDEWAYS), card["id"]
        press(page, "Enter", "recall")
        for move in server.app.state.site.desk(OWNER).card(card["id"]).moves:
            page.keyboard.press(move.lower())
        press(page, "Enter", "recall")
        expect(page.get_by_role("status")).to_contain_text("Right")
        press(page, "1", "spoken")
        page.keyboard.press("Enter")
        page.keyboard.press("1")
        press(page, "Enter", "result")

    assert [card["state"] for card in api.get("/cards").json() if card["deck"] == deck] == ["passed"] * len(cards)


NOTHING_SCROLLS_SIDEWAYS = """document.fonts.ready.then(() =>
    [...document.querySelectorAll('html, .pane, .katex-display')]
        .every((each) => each.scrollWidth <= each.clientWidth))"""


def test_one_key_starts_the_clock_and_the_first_visit_takes_the_zone(new_page, api):
    page = new_page(timezone_id="Asia/Tokyo")
    with page.expect_response("**/settings/zone"):
        page.goto("/")
    page.keyboard.press("Enter")

    expect(page.get_by_role("timer")).to_contain_text("left of 3:00")
    assert api.get("/settings").json()["timezone"] == "Asia/Tokyo"


def test_the_clock_is_right_after_a_locked_screen_a_reload_and_a_restart(page, server, clock):
    begin(page, "bessel")
    clock.move(minutes=4)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"4:0\d over time by 1:0\d"))

    server.stop()
    server.start()
    page.reload()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"4:0\d over time"))


def test_the_clock_signals_at_zero_on_a_device_that_is_ten_minutes_out(page, clock):
    page.clock.install(time=clock.now + timedelta(minutes=10))
    with page.expect_response("**/clock") as caught_up:
        begin(page, "bessel")
    caught_up.value.finished()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"(3:00|2:5\d) left"))

    page.clock.run_for(185_000)
    expect(page.get_by_role("alert").filter(has_text="Time is up")).to_be_attached()
    expect(page.get_by_role("timer")).to_contain_text("over time")


def test_a_held_key_and_a_double_tap_tick_no_step_unseen(page, server):
    begin(page, "bias-variance")
    page.get_by_role("button", name="Reveal").dblclick()
    at_stage(page, "steps")

    page.keyboard.down("1")
    page.get_by_text("Step 2 of").wait_for()
    for _ in range(10):
        page.keyboard.down("1")
    page.keyboard.up("1")

    page.get_by_role("button", name="Right").click()
    page.get_by_text("Step 3 of").wait_for()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "2", "steps")

    assert [step.grade for step in current(page, server).steps] == ["right", "right", "slipped", None, None]


def test_a_key_held_through_the_last_step_starts_nothing(page, server):
    begin(page, "bessel")
    press(page, "r", "steps")
    press(page, "1", "steps")
    page.get_by_role("button", name="Right").focus()
    page.keyboard.down("Enter")
    at_stage(page, "result")
    page.get_by_role("button", name="Start the next card").focus()
    for _ in range(10):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.reload()

    assert server.app.state.site.desk(OWNER).unfinished == {}


def test_a_save_while_the_server_is_down_says_so_and_can_be_retried(page, server, api):
    begin(page, "full")
    press(page, "r", "steps")
    press(page, "1", "steps")
    press(page, "1", "number")
    server.stop()
    page.keyboard.type("12/4")
    page.keyboard.press("Enter")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    expect(page.get_by_role("textbox", name="Answer")).to_have_value("12/4")

    server.start()
    page.get_by_role("button", name="Retry").click()
    at_stage(page, "check")
    expect(page.locator("#trouble")).to_be_hidden()
    assert [each["clean"] for each in api.get("/attempts").json()] == [True]


@pytest.mark.parametrize("button", ["Retry", "Start the next card"])
def test_a_note_typed_while_the_server_is_down_is_saved_once_it_is_back(page, server, api, clock, button):
    logged = {"id": "a", "card": "bessel", "finished_at": str(clock.now), "seconds": 100, "marks": []}
    api.post("/attempts", json=logged)
    page.goto("/attempts/a")
    server.stop()
    page.get_by_label("Note to self").fill("Centre first.")
    expect(page.get_by_text("Not saved yet")).to_be_visible()

    server.start()
    page.get_by_role("button", name=button).click()
    expect(page.get_by_text("Not saved yet")).to_be_hidden()
    page.goto("/attempts/a")
    expect(page.get_by_label("Note to self")).to_have_value("Centre first.")


def test_saving_settings_on_the_first_visit_keeps_the_browsers_zone(new_page, api):
    page = new_page(timezone_id="America/Los_Angeles")
    page.goto("/settings")
    page.get_by_role("button", name="Save", exact=True).click()

    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert api.get("/settings").json()["timezone"] == "America/Los_Angeles"


def test_all_steps_at_once_are_graded_in_any_order(page, server):
    begin(page, "bias-variance")
    press(page, "r", "steps")
    press(page, "a", "steps")
    expect(page.locator("#stage [aria-pressed=true]")).to_have_count(0)

    page.locator("#step-2").get_by_role("button", name="Stalled").click()
    expect(page.locator("#stage [aria-pressed=true]")).to_have_count(1)
    for next_step in (2, 4, 5):
        page.keyboard.press("1")
        expect(page.locator("#step-bar")).to_contain_text(f"Step {next_step}")
    press(page, "1", "number")

    assert [step.grade for step in current(page, server).steps] == ["right", "right", "stalled", "right", "right"]


def test_being_stuck_asks_first(page, server):
    begin(page, "bessel")
    page.keyboard.press("s")
    page.get_by_role("button", name="Cancel").click()
    assert current(page, server).marks == []

    page.get_by_role("button", name="I'm stuck").click()
    press(page, "Enter", "running")
    expect(page.locator("#stage")).to_contain_text("Centre on the true mean")
    assert current(page, server).marks == ["looked"]


def test_a_question_mark_lists_the_keys(page):
    begin(page, "bessel")
    page.keyboard.press("?")

    expect(page.get_by_role("dialog")).to_contain_text("Reveal")


def test_back_from_a_started_card_is_a_today_that_offers_to_resume(page):
    page.goto("/")
    page.keyboard.press("Enter")
    expect(page.get_by_role("timer")).to_contain_text("left of")
    page.go_back()

    expect(page.get_by_role("link", name="Resume")).to_be_visible()


def test_on_a_phone_the_graded_line_is_in_sight_and_the_board_folds_away_afterwards(new_page):
    page = new_page(viewport={"width": 390, "height": 800})
    board = Board(page).start("bias-variance")
    board.line(50)
    press(page, "r", "steps")
    line, bar = (page.locator(f"#stage {part}").bounding_box() for part in ("blockquote", ".stage-bar"))
    assert 0 < line["y"] < line["y"] + line["height"] <= bar["y"]

    for stage in ("steps", "steps", "steps", "steps", "number"):
        press(page, "2", stage)
    page.get_by_role("button", name="Skip").click()
    expect(board.surface).to_be_hidden()
    board.press("Pen")
    assert board.lines(50) == [50]


def test_a_retry_opens_at_the_step_to_carry_on_from(page, api):
    (card,) = (each for each in api.get("/cards").json() if each["id"] == "ridge-svd")
    page.goto(page.request.post("/cards/ridge-svd/retry", form={"index": 6, "name": card["steps"][6]}).url)

    expect(page.get_by_text("Carry on from step 7")).to_be_in_viewport()
