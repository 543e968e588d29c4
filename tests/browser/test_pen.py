"""The pen, driven by real stylus and touch events."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.access.support import PASSWORD, claim_path
from tests.browser.board import Board

PORTRAIT = {"width": 800, "height": 1200}


@pytest.fixture
def settings(settings, request):
    """A tablet reaches a server that takes itself to be on a network, though the test's socket is on loopback."""
    return replace(settings, host="0.0.0.0") if "tablet" in request.fixturenames else settings


@pytest.fixture(params=["127.0.0.1", "tablet.test"])
def tablet(request, new_page, server):
    """Opens a board on a touch screen. Outside a secure context the browser withholds several of its interfaces."""

    def open_board(**options):
        defaults = {"base_url": f"http://{request.param}:{server.port}", "has_touch": True, "viewport": PORTRAIT}
        page = new_page(**defaults | options)
        page.goto(claim_path(server.app))
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("**/")
        assert page.evaluate("isSecureContext") == (request.param == "127.0.0.1")
        return Board(page).start()

    return open_board


@pytest.fixture
def board(page):
    return Board(page).start()


def swipe(board, y):
    board.touch("Start", (50, y))
    board.touch("Move", (120, y))
    board.touch("Move", (200, y))
    board.touch("End")


def test_a_finger_draws_until_there_is_a_pen_and_a_palm_never_does(tablet):
    board = tablet()
    swipe(board, 50)
    # The palm lands before the pen, and again while it is down.
    board.touch("Start", (300, 300))
    board.touch("Move", (330, 300))
    board.pen("down", 50, 100)
    board.touch("End")
    board.touch("Start", (250, 100))
    board.touch("Move", (300, 140))
    board.pen("move", 200, 100)
    board.touch("End")
    board.pen("up", 200, 100)
    board.page.wait_for_timeout(450)
    swipe(board, 150)
    assert len(board.stored()["ink"]) == 2
    assert not board.ink_near(310, 300)

    board.press("Draw with a finger too")
    swipe(board, 200)
    assert board.lines(50, 100, 150, 200) == [50, 100, 200]


def test_four_corners_survive_turning_and_collapsing(tablet):
    board = tablet()
    box = board.surface.bounding_box()
    corners = [(x, y) for x in (10, box["width"] - 25) for y in (10, box["height"] - 10)]
    for corner in corners:
        board.draw(corner)
    width = board.page.locator(".sheet").bounding_box()["width"]

    board.page.set_viewport_size({"width": 1200, "height": 800})
    scale = board.page.locator(".sheet").bounding_box()["width"] / width
    board.settle()
    for x, y in corners[::2]:
        assert board.ink_near(x * scale, y * scale, reach=2)
    board.page.locator("#work").evaluate("work => work.style.height = 0")
    board.settle()
    board.page.locator("#work").evaluate("work => work.style.height = ''")
    board.page.set_viewport_size(PORTRAIT)
    board.settle()
    for x, y in corners:
        ink = board.ink_near(x, y)
        assert (ink["x"], ink["y"]) == pytest.approx((x, y), abs=1)


def test_ink_is_under_the_pen_when_zoomed_and_scrolled_by_two_fingers(tablet):
    # Zooming to 125% multiplies the pixel ratio and shrinks the viewport.
    board = tablet(device_scale_factor=2 * 1.25, viewport={"width": 640, "height": 960})
    board.draw((100, 400))
    board.page.wait_for_timeout(450)
    board.touch("Start", (200, 300))
    board.touch("Start", (200, 300), (300, 300))
    for y in (250, 163):
        board.touch("Move", (200, y), (300, y))
    board.touch("End")
    board.settle()
    assert board.surface.evaluate("surface => surface.scrollTop") == pytest.approx(137, abs=2)
    assert board.ink_near(100, 400 - 137)["y"] == pytest.approx(400 - 137, abs=1)
    board.pen("down", 333.3, 222.2)
    wet = board.ink_near(333.3, 222.2, canvas=".wet")
    assert (wet["x"], wet["y"]) == pytest.approx((333.3, 222.2), abs=1)
    board.pen("up", 333.3, 222.2)
    ink = board.ink_near(333.3, 222.2)
    assert (ink["x"], ink["y"]) == pytest.approx((333.3, 222.2), abs=1)
    for top in (1000, 300, 0):
        board.surface.evaluate("(surface, top) => surface.scrollTop = top", top)
        board.settle()
    assert board.ink_near(100, 400)["y"] == pytest.approx(400, abs=1)
    assert len(board.stored()["ink"]) == 2


def test_a_full_board_paints_and_sends_only_the_new_stroke(tablet):
    board = tablet()
    dots = [[100 + n % 50 * 150, 2000 + n // 50 * 80, 50, 0] for n in range(2000)]
    ink = [
        {"id": str(n), "kind": "stroke", "layer": "work", "at": n, "size": 20, "points": dot}
        for n, dot in enumerate(dots)
    ]
    board.preload(ink)
    board.reload()
    assert board.ink_near(10, 200)
    board.page.evaluate("""() => {
      const { fill } = CanvasRenderingContext2D.prototype;
      window.fills = 0;
      CanvasRenderingContext2D.prototype.fill = function (path) { fills++; fill.call(this, path); };
    }""")
    with board.page.expect_request("**/ink?*") as sent:
        board.line(50)
    assert len(sent.value.post_data_json) == 1
    assert board.page.evaluate("fills") == 5  # once for each point, and once dry


def test_ink_survives_reveal_and_reload_and_the_next_board_is_blank(tablet):
    board = tablet()
    board.line(50)
    board.reveal()
    board.reload()
    assert board.lines(50) == [50]
    board.start("full")
    assert not board.ink_near(0, 0, reach=5000)


def test_pressure_colours_erasers_undo_and_redo(board):
    board.line(50, force=0.1)
    board.press("Blue ink")
    board.line(100, force=1)
    board.line(150)
    assert board.ink_near(125, 100)["amount"] > 2 * board.ink_near(125, 50)["amount"]

    board.press("Eraser")
    board.draw((125, 20), (125, 120))
    assert board.lines(50, 100, 150) == [150]
    board.page.keyboard.press("Control+z")
    board.press("Undo")
    assert board.lines(50, 100, 150) == [50, 100]
    board.press("Redo")
    board.page.keyboard.press("d")
    # The DevTools protocol has no eraser end, so this one event is made in the page.
    spot = board.on_screen(125, 50)
    for name, buttons in (("pointerdown", 32), ("pointerup", 0)):
        event = {"pointerType": "pen", "button": 5, "buttons": buttons, "clientX": spot["x"], "clientY": spot["y"]}
        board.page.locator(".sheet").dispatch_event(name, event)
    assert [each["colour"] for each in board.stored()["ink"] if each["points"]] == ["black", "blue", "blue"]
    board.reload()
    assert board.lines(50, 100, 150) == [100, 150]


def test_the_board_grows_below_the_ink_and_a_long_line_is_one_undo(board):
    def depth():
        return board.surface.evaluate("surface => surface.scrollHeight")

    before = depth()
    board.surface.evaluate("surface => surface.scrollTop = surface.scrollHeight")
    spot = board.on_screen(50, 700)
    board.page.mouse.move(**spot)
    board.page.mouse.down()
    board.page.locator(".sheet").evaluate(
        """(sheet, { x, y }) => {
          for (let n = 1; n < 450; n++) {
            const where = { bubbles: true, pointerId: 1, clientX: x + n, clientY: y };
            sheet.dispatchEvent(new PointerEvent("pointermove", where));
          }
        }""",
        spot,
    )
    board.page.mouse.up()
    assert len(board.stored()["ink"]) == 2
    assert depth() > before + 400
    board.press("Undo")
    assert not board.ink_near(0, 0, reach=5000)


def test_after_reveal_only_the_red_layer_changes(board):
    board.line(50)
    board.reveal()
    expect(board.page.get_by_role("button", name="Undo")).to_be_disabled()
    board.line(100)
    board.line(150)
    board.press("Eraser")
    board.draw((125, 10), (125, 110))
    board.reload()
    assert board.lines(47, 100, 150) == [47, 150]
    assert [each["layer"] for each in board.stored()["ink"]] == ["work", "red", "red", "red"]

    with board.page.expect_download() as download:
        board.press("Save as SVG")
    board.page.goto(f"data:image/svg+xml,{download.value.path().read_text().replace('#', '%23')}")
    expect(board.page.locator(".work-layer path")).to_have_count(1)
    expect(board.page.locator(".red-layer path")).to_have_count(1)


def test_replay_shows_the_limit_and_the_pauses(board, clock):
    def line(at, y):
        points = [500, y * 10, 50, 0, 1500, 0, 0, 500]
        return {"id": str(at), "kind": "stroke", "layer": "work", "at": at, "size": 30, "points": points}

    def on_view():
        return [y for y in (50, 100, 150) if board.ink_near(120, y * 0.94, reach=15)]

    erasure = {"id": "e", "kind": "erase", "layer": "work", "at": 70_000, "strokes": ["1000"]}
    board.preload([line(1000, 50), line(21_500, 100), line(67_000, 150), erasure])
    clock.move(seconds=80)
    board.reload()
    board.reveal()
    page = board.page
    assert not page.evaluate("performance.getEntriesByType('resource').some(({name}) => name.includes('replay.js'))")
    board.press("Replay")
    expect(page.locator(".pauses button")).to_have_text(["0:45 at 0:22"])
    expect(page.locator(".limit")).to_have_attribute("data-label", "Limit 3:00")
    page.get_by_label("Position").fill("10")
    assert on_view() == [50]
    board.press("0:45 at 0:22")
    assert on_view() == [50, 100]
    page.get_by_label("Speed").select_option("32")
    board.press("Play")
    expect(page.locator(".position")).to_have_text("1:20 of 1:20", timeout=15_000)
    assert on_view() == [100, 150]
