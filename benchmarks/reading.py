"""Times opening long pages and live figures in Chromium: python -m benchmarks.reading"""

import re
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from app.paths import BUILT_IN_CARDS
from benchmarks.harness import chromium, print_table
from benchmarks.server import Server, scratch

RUNS = 5
SHEET = BUILT_IN_CARDS / "generalization" / "pages" / "formula-sheet.md"
FIGURES = {
    "/decks/regression/least-squares": "least-squares",
    "/decks/regression/overfitting": "training-curves",
    "/decks/regression/regularization": "coefficient-paths",
    "/decks/regression/polynomials-and-kernels": "polynomial-fit",
    "/cards/bias-variance": "bias-variance",
    "/cards/ridge-svd": "filters",
    "/cards/minimum-norm": "double-descent",
    "/cards/importance-weighting": "importance-weights",
}
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
OPEN_FIGURE = f"""async (figure) => {{
  const began = performance.now();
  figure.scrollIntoView();
  while (!figure.querySelector("svg *") || !figure.querySelector("input[type=range]")) await {PAINTED};
  return (await {PAINTED}) - began;
}}"""
MOVE_SLIDER = f"""async (figure) => {{
  const slider = figure.querySelector("input[type=range]");
  const began = performance.now();
  slider.value = slider.value === slider.max ? slider.min : slider.max;
  slider.dispatchEvent(new Event("input", {{ bubbles: true }}));
  return (await {PAINTED}) - began;
}}"""


def write_long_sheet(cards: Path) -> None:
    head, groups = SHEET.read_text("utf-8").split("\n## ", 1)
    copies = (re.sub(r"(?m)^### .*", rf"\g<0> {number}", groups) for number in range(10))
    file = cards / "generalization" / "pages" / "long-sheet.md"
    file.parent.mkdir(parents=True)
    file.write_text("\n## ".join([head, *copies]), "utf-8")


def open_page(page: Page, path: str) -> float:
    page.goto(path, wait_until="domcontentloaded")
    return float(page.evaluate(PAINTED))


def time_figure(page: Page, path: str, name: str) -> tuple[float, float]:
    page.goto(path)
    figure = page.locator(f"[data-figure={name}]")
    return float(figure.evaluate(OPEN_FIGURE)), float(median(figure.evaluate(MOVE_SLIDER) for _ in range(RUNS)))


def main() -> None:
    pages = {
        "The heaviest card": "/cards/minimum-norm",
        "The formula sheet": "/decks/generalization/formula-sheet",
        "A sheet ten times as long": "/decks/generalization/long-sheet",
    }
    with scratch() as folder, chromium() as browser:
        write_long_sheet(folder / "cards")
        with Server(folder) as server:
            page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
            loads = {name: [open_page(page, path) for _ in range(RUNS + 1)] for name, path in pages.items()}
            rows = [[name, ms[0], median(ms[1:])] for name, ms in loads.items()]
            print_table(["Page, ms", "First visit", "Later"], rows)
            rows = [[name, *time_figure(page, path, name)] for path, name in FIGURES.items()]
            print_table(["Figure, ms", "Scrolled to → drawn", "Slider → redrawn"], rows)


if __name__ == "__main__":
    main()
