"""Times the whiteboard in Chromium, and sizes what it stores and loads: python -m benchmarks.board"""

import gzip
import math
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from app.settings import Settings
from app.store import ink
from benchmarks.harness import chromium
from tests.browser.board import Board
from tests.support import Clock, Server

CARD = "hat-matrix"
THROTTLE = 4
DEBOUNCE_MS = 120  # static/js/board/keyboard.js
LINE = r"So $\hat w_{%d} = (X^\top X + \lambda I)^{-1} X^\top y$, with variance $\sigma^2 \sum_j d_j^{-2}$." + "\n\n"

# From the start of a pointer event's handlers to the end of the main thread's work on the frame that shows it.
TIME_POINTS = """() => {
  window.timings = { pointermove: [], pointerup: [] };
  for (const type in timings) addEventListener(type, (event) => {
    if (type === "pointermove" && !event.buttons) return;
    const began = performance.now();
    let handled;
    addEventListener(type, () => { handled = performance.now() - began; }, { once: true });
    requestAnimationFrame(() => {
      const frameBegan = performance.now();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => timings[type].push(handled + performance.now() - frameBegan);
      port2.postMessage(0);
    });
  }, { capture: true });
}"""

TIME_PREVIEW = """() => {
  const [box, preview] = ["[name=work]", "[data-preview=work]"].map((each) => document.querySelector(each));
  let typed;
  box.addEventListener("input", () => { typed = performance.now(); }, { once: true });
  window.painted = new Promise((done) => new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - typed)));
  }).observe(preview, { childList: true }));
}"""


def handwriting(strokes: int, points: int) -> list[dict[str, object]]:
    """Small loops in rows, sampled at 240 Hz and spread over ten minutes. Two thousand just fill the window."""
    random = Random(0)
    entries: list[dict[str, object]] = []
    for n in range(strokes):
        packed = [200 + n % 50 * 150, 200 + n // 50 * 190, 50, 0]
        for step in range(1, points):
            turn = n + step / 5
            packed += [round(12 * math.cos(turn)) + 1, round(14 * math.sin(turn)), random.randint(-1, 1), 4]
        at = n * 600_000 // strokes
        entries.append({"id": f"{n:013}", "kind": "stroke", "layer": "work", "at": at, "size": 26, "points": packed})
    return entries


def fresh_board(page: Page, entries: list[dict[str, object]]) -> Board:
    if "/attempts/" in page.url:
        page.request.post(f"{page.url}/delete")
    board = Board(page).start(CARD)
    for first in range(0, len(entries), 500):
        board.preload(entries[first : first + 500])
    board.reload()
    return board


def time_pen(board: Board) -> dict[str, list[float]]:
    board.page.evaluate(TIME_POINTS)
    board.input.send("Emulation.setCPUThrottlingRate", {"rate": THROTTLE})
    for stroke in range(20):
        places = [(60 + 30 * stroke + 15 * math.cos(n / 3), 200 + 6 * n) for n in range(21)]
        board.draw(*places)
        board.settle()
    board.input.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    timings: dict[str, list[float]] = board.page.evaluate("timings")
    return timings


def time_preview(board: Board, lines: int) -> list[float]:
    page = board.page
    page.get_by_label("Typed work").fill("".join(LINE % n for n in range(lines)))
    page.locator("[data-preview=work] .katex").nth(2 * lines - 1).wait_for()
    timings = []
    for n in range(20):
        page.evaluate(TIME_PREVIEW)
        page.keyboard.insert_text(rf"$\frac{{{lines}}}{{x^{{{n}}}}}$" + ("\n\n" if n % 3 == 2 else " "))
        timings.append(page.evaluate("painted") - DEBOUNCE_MS)
        time.sleep(0.05)
    return timings


def script_bytes(page: Page) -> int:
    loaded = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    return sum(len(gzip.compress(page.request.get(url).body(), 1)) for url in loaded if url.endswith((".js", ".mjs")))


def row(name: str, timings: list[float]) -> None:
    print(f"| {name} | {median(timings):.1f} ms | {quantiles(timings, n=20, method='inclusive')[-1]:.1f} ms |")


def measure(page: Page, server: Server) -> None:
    print("| Timing | Median | p95 |\n|---|---|---|")
    for strokes in (0, 2000):
        timings = time_pen(fresh_board(page, handwriting(strokes, 30)))
        row(f"A new point, {strokes:,} strokes on the board, CPU throttled {THROTTLE}×", timings["pointermove"])
        row(f"Lifting the pen, {strokes:,} strokes, CPU throttled {THROTTLE}×", timings["pointerup"])
    board = fresh_board(page, handwriting(800, 60))
    board.press("Keyboard")
    for lines in (5, 40):
        row(f"Debounce to painted preview, {2 * lines} formulas", time_preview(board, lines))

    with server.app.state.site.db.read() as tx:
        stored = ink.stored_bytes(tx, 1, board.path.rpartition("/")[2])
    print("\n| Size | KB |\n|---|---|")
    print(f"| Ten minutes of ink as stored: 800 strokes of 60 points | {stored / 1024:.0f} |")
    print(f"| All JavaScript on the timed view, compressed as served | {script_bytes(page) / 1024:.1f} |")


def main() -> None:
    with TemporaryDirectory() as folder, chromium() as browser:
        server = Server(Settings(Path(folder)), Clock())
        server.start()
        try:
            measure(browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900}), server)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
