"""Redraws the README's pictures from the running app. Run it with `make screenshots`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from app.paths import ROOT
from app.settings import Settings
from benchmarks.harness import chromium
from tests.support import Clock, Server

IMAGES = ROOT / "docs" / "images"
WORK = r"""Gradient: $-2X^\top(y - Xw) + 2\lambda w = 0$
$$\hat w = (X^\top X + \lambda I)^{-1} X^\top y$$

SVD: $X^\top X + \lambda I = V(D^2 + \lambda I)V^\top$, so
$$\hat w = \sum_j v_j \frac{d_j^2}{d_j^2 + \lambda}\, u_j^\top y$$

Least squares is $\lambda = 0$: $z_j = u_j^\top y / d_j$"""


def grading(page: Page, clock: Clock) -> None:
    page.goto(page.request.post("/cards/ridge-svd/start").url)
    page.get_by_role("button", name="Keyboard").click()
    page.get_by_label("Typed work").fill(WORK)
    page.wait_for_selector("[data-preview=work] .katex")
    clock.move(seconds=312)
    page.get_by_role("button", name="Reveal").click()
    for step in (1, 2):
        page.get_by_role("form", name=f"Grade step {step}").get_by_role("button", name="Right").click()
    page.get_by_text("Step 3 of").wait_for()
    page.get_by_label("Corrections", exact=True).fill("One $d_j$ too many in the numerator.")
    page.wait_for_selector("[data-preview=red] .katex")
    page.get_by_text("Step 3 of").click()
    save(page, "grading")
    page.request.post(f"{page.url}/delete")


def plan(page: Page, clock: Clock) -> None:
    page.request.patch("/api/settings", data={"interview_date": "2026-01-28"})
    for _ in range(7):
        for card in page.request.get("/api/plan").json()["days"][0]["cards"]:
            marks = ["slipped"] if card == "ridge-svd" else []
            logged = {"card": card, "finished_at": clock.now.isoformat(), "seconds": 170, "marks": marks}
            page.request.post("/api/attempts", data=logged)
        clock.move(days=1)
    page.goto("/plan")
    save(page, "plan")


def save(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.evaluate("document.fonts.ready")
    page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chromium() as browser:
        moved = Clock()
        server = Server(Settings(Path(folder)), moved)
        server.start()
        tab = browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 720}, device_scale_factor=1.5)
        grading(tab, moved)
        plan(tab, moved)
        server.stop()
