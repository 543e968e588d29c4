"""Keyboard and paper, and work that has to wait for the server."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.board import Board


@pytest.fixture
def board(page):
    return Board(page).start()


def box(board):
    return board.page.get_by_label("Typed work")


def test_typing_is_previewed_saved_and_frozen(board, page):
    board.press("Keyboard")
    board.start("full")
    expect(box(board)).to_be_focused()
    page.keyboard.type("rs1 ")
    page.get_by_title(r"Insert \frac").click()
    page.keyboard.type("a")
    page.get_by_title(r"Insert \mu").click()
    expect(box(board)).to_have_value(r"rs1 $\frac{a\mu }{ }$")
    page.keyboard.press("End")
    page.keyboard.type(r" so $\sqrt{$ and $$x^")
    preview = page.get_by_label("Preview")
    expect(preview).to_contain_text(r"so $\sqrt{$ and $$x^")
    expect(preview.locator(".katex")).to_have_count(1)

    board.reload()
    expect(box(board)).to_have_value(r"rs1 $\frac{a\mu }{ }$ so $\sqrt{$ and $$x^")
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    expect(box(board)).to_be_hidden()
    page.get_by_label("Corrections", exact=True).fill("Lost a sign")
    board.reload()
    expect(preview.locator("[data-preview=work]")).to_contain_text("rs1")
    expect(preview.locator("[data-preview=red]")).to_have_text("Lost a sign")


def test_too_much_text_is_refused_and_the_rest_kept(board, page):
    board.press("Keyboard")
    box(board).fill("kept")
    box(board).fill("long " * 21_000)
    expect(page.get_by_role("alert")).to_contain_text("100 KB")
    board.reload()
    expect(box(board)).to_have_value("kept")


def test_a_refused_stroke_leaves_the_board_with_a_message(board, page, monkeypatch):
    monkeypatch.setattr("app.practice.work.MAX_INK_BYTES", 200)
    board.line(50)
    board.line(100)
    expect(page.get_by_role("alert")).to_contain_text("5 MB")
    assert board.lines(50, 100) == [50]
    assert len(board.stored()["ink"]) == 1


def test_work_outlives_a_server_restart(board, page, server):
    server.stop()
    board.line(50)
    expect(page.locator(".unsent")).to_contain_text("kept on this device")
    server.start()
    assert len(board.stored()["ink"]) == 1
    expect(page.locator(".unsent")).to_be_empty()


@pytest.mark.parametrize("status", [401, 404, 503])
def test_work_held_up_past_reveal_is_sent_from_a_later_page(board, page, clock, status):
    def hold_up(route):
        route.fulfill(status=status, content_type="text/plain", body="Not now.")

    page.context.route("**/*?learner=*", hold_up)
    first = board.path
    board.line(50)
    expect(page.locator(".unsent")).to_contain_text("Not now.")
    if status == 401:
        board.press("Dismiss")
    board.press("Keyboard")
    box(board).fill("typed in time")
    clock.move(seconds=100)
    board.reveal()
    board.reload()
    expect(page.get_by_label("Preview")).to_contain_text("typed in time")

    later = Board(page.context.new_page())
    page.goto("about:blank")
    page.context.unroute("**/*?learner=*")
    work = later.start("full").stored(first)
    assert [each["layer"] for each in work["ink"] + work["drafts"]] == ["work", "work"]


def test_two_devices_add_to_one_attempt(board, new_page):
    other = Board(new_page())
    other.page.goto(board.path)
    other.loaded()
    for each, y in ((board, 50), (other, 100)):
        each.line(y)
        each.press("Keyboard")
        box(each).fill(f"from {y}")
        each.stored()
    board.reload()
    assert set(box(board).input_value().split("\n\n---\n\n")) == {"from 50", "from 100"}
    box(board).fill("merged")
    assert [draft["text"] for draft in board.stored()["drafts"] if draft["text"]] == ["merged"]
    board.press("Pen")
    board.settle()
    assert board.lines(50, 100) == [50, 100]


def test_typing_on_after_another_device_reveals_grades_nothing(board, page, clock):
    board.press("Keyboard")
    page.request.post(f"{board.path}/reveal")
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 10_000; }")
    clock.move(seconds=10)
    page.keyboard.type("so ")
    expect(page.get_by_role("alert")).to_contain_text("revealed elsewhere")
    page.keyboard.type("1/n + 1")
    page.keyboard.press("Escape")

    expect(page.locator("#stage")).to_contain_text("Step 1 of 2")
    expect(page.get_by_label("Corrections", exact=True)).to_have_value("so 1/n + 1")


def test_a_photo_that_failed_holds_the_page_and_goes_with_the_next_grade(board, page, server):
    board.press("Paper")
    board.reveal()
    photo = BytesIO()
    Image.new("RGB", (60, 40)).save(photo, "JPEG")
    server.stop()
    page.set_input_files("[name=photos]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo.getvalue()})
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    asks_first = "() => !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.evaluate(asks_first)

    server.start()
    page.keyboard.press("1")
    expect(page.get_by_alt_text("Photo 1")).to_be_visible()
    assert not page.evaluate(asks_first)


def test_paper_has_a_large_clock_then_photos_and_attempts_compare(board, page, clock):
    def grade():
        for step in (1, 2):
            expect(page.locator("#stage")).to_contain_text(f"Step {step} of 2")
            page.keyboard.press("1")
        expect(page.locator("#attempt")).to_have_attribute("data-state", "graded")

    board.line(50)
    board.reveal()
    grade()
    clock.move(days=1)
    board.start().press("Paper")
    expect(page.locator(".large-clock")).to_contain_text("left of 3:00")
    expect(page.get_by_role("timer")).to_have_count(1)
    board.reveal()
    photo = BytesIO()
    Image.new("RGB", (60, 40)).save(photo, "JPEG")
    files = {"notes.jpg": b"not a picture", "page.jpg": photo.getvalue()}
    uploads = [{"name": name, "mimeType": "image/jpeg", "buffer": file} for name, file in files.items()]
    page.set_input_files("[name=photos]", uploads)
    expect(page.get_by_role("alert")).to_contain_text("notes.jpg: This file is not a JPEG")
    expect(page.get_by_alt_text("Photo 1")).to_have_js_property("naturalWidth", 60)
    grade()

    page.goto("/cards/bessel")
    board.press("Show side by side")
    left, right = (page.locator(".kept-work").nth(side) for side in (0, 1))
    expect(left.locator("path")).to_have_count(1)
    expect(right.get_by_alt_text("Photo 1")).to_be_visible()


def test_the_screen_is_kept_awake_until_reveal(page):
    page.add_init_script("""navigator.wakeLock.request = async () => {
      window.awake = true;
      return { release() { awake = false; } };
    }""")
    board = Board(page).start()
    assert page.evaluate("awake")
    board.reveal()
    assert not page.evaluate("awake")
