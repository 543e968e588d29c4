"""Times key press to paint in Chromium, beside replicas of two peers' methods: python -m benchmarks.reveal"""

import gzip
import subprocess
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from jinja2 import Template
from markupsafe import escape
from playwright.sync_api import Browser, Page, Response

from app.decks.library import Library
from app.decks.markdown import Setting, to_html
from app.decks.model import Card
from app.decks.spans import Formula, formulas
from app.paths import BUILT_IN_CARDS
from benchmarks.harness import chromium, print_table
from benchmarks.server import Server

BASELINES = Path(__file__).with_name("baselines")
PEERS = ["mathjax@3.2.2", "katex@0.19.6"]
RUNS = 7
UNTUNED = "kernel-ridge"


def steps_of(card: Card) -> str:
    return "\n\n".join(f"### {step.name}\n{step.body}" for step in card.steps)


def answer_of(card: Card) -> str:
    """What the back of a flashcard would hold."""
    asked = [card.asked.question, *card.asked.points] if card.asked else []
    return "\n\n".join([steps_of(card), card.check, card.key_move, card.slip, *asked])


def untypeset(text: str) -> str:
    def delimited(formula: Formula) -> str:
        tex = rf"\[{formula.tex}\]" if formula.display else rf"\({formula.tex}\)"
        return f'<span class="maths">{escape(tex)}</span>'

    return to_html(text, Setting(delimited))


def write_baselines(folder: Path, card: Card) -> None:
    mathjax, katex = (Template((BASELINES / name).read_text("utf-8")) for name in ("mathjax.html", "katex.html"))
    front, answer = untypeset(card.statement), untypeset(answer_of(card))
    pages = {
        "mathjax-answer.html": mathjax.render(front=front, back=answer),
        "mathjax-steps.html": mathjax.render(front=front, back=untypeset(steps_of(card))),
        "katex.html": katex.render(side=front, done="ready"),
        "katex-back.html": katex.render(side=answer, done="shown"),
    }
    for name, html in pages.items():
        (folder / name).write_text(html, "utf-8")


class Files(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=3600" if "node_modules" in self.path else "no-store")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving_files(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def open_page(browser: Browser, url: str, throttle: int) -> Page:
    page = browser.new_page(base_url=url, viewport={"width": 1440, "height": 900})
    page.add_init_script(path=BASELINES / "stopwatch.js")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": throttle})
    return page


def timed(page: Page, key: str, awaited: str) -> float:
    page.wait_for_timeout(500)  # the page is at rest, as it is when a person presses the key
    page.evaluate("selector => sessionStorage.awaited = selector", awaited)
    with page.expect_console_message(lambda line: line.text.startswith("took ")) as took:
        page.keyboard.press(key)
    return float(took.value.text.split()[1])


def baseline(page: Page, name: str) -> float:
    page.goto(f"/{name}.html")
    page.wait_for_selector("#ready", state="attached")
    return timed(page, "r", "#shown")


def blankboard(page: Page, card: Card, *, all_steps: bool) -> dict[str, float]:
    form = {"timezone": "UTC", "daily_minutes": 30, "loop": "research", "shortcuts": True, "all_steps": all_steps}
    page.request.post("/settings", form=form)
    page.goto(f"/cards?q={card.id}")
    page.locator(f"[action$='/{card.id}/start'] button").focus()
    times = {"start": timed(page, "Enter", "#statement + div #stage")}
    times["all" if all_steps else "first"] = timed(page, "r", "[data-stage=steps]")
    if not all_steps:
        times["grade"] = timed(page, "1", ".graded-steps")
    page.request.post(f"{page.url}/delete")
    return times


def compare(ours: Page, theirs: Page, card: Card) -> dict[str, float]:
    """Medians of interleaved runs, after one that fills the caches."""
    samples: dict[str, list[float]] = defaultdict(list)
    for _ in range(RUNS + 1):
        times = blankboard(ours, card, all_steps=False)
        times |= {name: baseline(theirs, name) for name in ("mathjax-answer", "katex")}
        times |= blankboard(ours, card, all_steps=True)
        times["mathjax-steps"] = baseline(theirs, "mathjax-steps")
        for name, took in times.items():
            samples[name].append(took)
    return {name: median(took[1:]) for name, took in samples.items()}


def weigh(browser: Browser, url: str) -> None:
    """On a first visit, with nothing in the browser's cache."""
    rows = []
    for name, path in {"Today": "/", "The timed view": None, "A card": "/cards/minimum-norm"}.items():
        page, replies = open_page(browser, url, 1), list[Response]()
        address = path or page.request.post("/cards/dropout/start").url
        page.on("response", lambda reply, replies=replies: replies.append(reply))
        page.goto(address, wait_until="networkidle")
        scripts = [reply.body() for reply in replies if reply.request.resource_type == "script"]
        size = sum(len(gzip.compress(script, 1)) for script in scripts) / 1000
        rows.append([name, f"{size:.1f}", f"{page.evaluate('shifted'):.3f}"])
        if not path:
            page.request.post(f"{address}/delete")
        page.close()
    print_table(["Page", "JavaScript, KB compressed", "Layout shift"], rows)


def main() -> None:
    catalog = Library([BUILT_IN_CARDS]).catalog()
    by_weight = sorted(catalog.cards_of("generalization"), key=lambda c: sum(len(f.tex) for f in formulas(steps_of(c))))
    rows = []
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *PEERS], check=True)
        with Server(folder / "data") as server, serving_files(folder) as files:
            weigh(browser, server.url)
            for throttle in (1, 4):
                ours, theirs = open_page(browser, server.url, throttle), open_page(browser, files, throttle)
                for card in (by_weight[-1], by_weight[0], catalog.cards[UNTUNED]):
                    write_baselines(folder, card)
                    ms = compare(ours, theirs, card)

                    def against(peer: str, own: str, ms: dict[str, float] = ms) -> str:
                        return f"{ms[peer]:.0f} ({ms[peer] / ms[own]:.1f}×)"

                    first = [ms["first"], against("mathjax-answer", "first"), against("katex", "first")]
                    rest = [ms["all"], against("mathjax-steps", "all"), ms["grade"], ms["start"]]
                    rows.append([card.id, f"{throttle}×", *first, *rest])
                ours.close()
                theirs.close()
    header = ["First step", "MathJax's answer", "KaTeX's answer", "All steps", "MathJax's steps", "Grade", "Start"]
    print_table(["Card", "Throttle", *header], rows)


if __name__ == "__main__":
    main()
