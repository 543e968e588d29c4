"""A stylus and fingers for the whiteboard, as real input events, and ways to see what they left."""

import json

from playwright.sync_api import expect

# The centre of the ink within `reach` CSS pixels of a spot on the screen, and its amount.
_INK_NEAR = """([x, y, reach, selector]) => {
  const canvas = document.querySelector(selector);
  const box = canvas.getBoundingClientRect();
  if (!canvas.width) return null;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const ink = { x: 0, y: 0, amount: 0 };
  for (let at = 0; at < data.length / 4; at++) {
    const weight = data[4 * at + 3] / 255;
    if (!weight) continue;
    const px = box.left + ((at % canvas.width) + 0.5) * box.width / canvas.width;
    const py = box.top + (Math.floor(at / canvas.width) + 0.5) * box.height / canvas.height;
    if (Math.hypot(px - x, py - y) > reach) continue;
    ink.x += px * weight; ink.y += py * weight; ink.amount += weight;
  }
  return ink.amount ? { x: ink.x / ink.amount, y: ink.y / ink.amount, amount: ink.amount } : null;
}"""


class Board:
    """Places are in CSS pixels from the top left of the board as it is on view."""

    def __init__(self, page):
        self.page = page
        self.surface = page.get_by_label("Whiteboard")
        self.input = page.context.new_cdp_session(page)

    def start(self, card="bessel"):
        self.page.goto(f"/cards/{card}")
        self.press("Start")
        self.page.wait_for_url("**/attempts/*")
        return self.loaded()

    def loaded(self):
        self.page.locator("#board[data-loaded]").wait_for()
        self.settle()
        return self

    def reload(self):
        self.page.reload()
        self.loaded()

    def settle(self):
        self.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"
        )

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def reveal(self):
        self.press("Reveal")
        expect(self.page.locator("#attempt")).to_have_attribute("data-state", "revealed")
        self.settle()

    def on_screen(self, x, y):
        box = self.surface.bounding_box()
        return {"x": box["x"] + x, "y": box["y"] + y}

    def pen(self, phase, x, y, force=0.5):
        kind = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}[phase]
        event = {"type": kind, "pointerType": "pen", "button": "left", "buttons": int(phase != "up"), "force": force}
        self.input.send("Input.dispatchMouseEvent", event | self.on_screen(x, y) | {"clickCount": 1})

    def draw(self, *places, force=0.5):
        self.pen("down", *places[0], force)
        for place in places[1:]:
            self.pen("move", *place, force)
        self.pen("up", *places[-1])

    def line(self, y, force=0.5):
        self.draw((50, y), (100, y), (150, y), (200, y), force=force)

    def touch(self, phase, *places):
        points = [self.on_screen(*place) | {"id": index} for index, place in enumerate(places)]
        self.input.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})

    def ink_near(self, x, y, reach=8, canvas=".glass canvas"):
        self.settle()
        spot, corner = self.on_screen(x, y), self.on_screen(0, 0)
        ink = self.page.evaluate(_INK_NEAR, [spot["x"], spot["y"], reach, canvas])
        return ink and {"x": ink["x"] - corner["x"], "y": ink["y"] - corner["y"], "amount": ink["amount"]}

    def lines(self, *ys):
        """Which of these heights has a line on view."""
        return [y for y in ys if self.ink_near(125, y)]

    @property
    def path(self):
        return self.page.locator("#attempt").get_attribute("data-url")

    def preload(self, ink):
        """Put ink on the server, as another device would."""
        post = """([url, ink]) => fetch(url, {
          method: "POST", headers: { "Content-Type": "application/json" }, body: ink,
        }).then((reply) => reply.ok)"""
        assert self.page.evaluate(post, [f"{self.path}/ink", json.dumps(ink)])

    def stored(self, path=None):
        """What the server holds once the browser has nothing left to send."""
        expect_nothing = "() => !Object.keys(localStorage).some((key) => key.includes('/attempts/'))"
        self.page.wait_for_function(expect_nothing)
        return self.page.evaluate("url => fetch(url).then(reply => reply.json())", f"{path or self.path}/work")
