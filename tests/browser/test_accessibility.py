"""Every kind of page passes axe-core, on a phone in the dark and on a desktop in the light."""

import shutil

import pytest

from tests.browser.axe import expect_accessible
from tests.browser.drilling import begin, press

PAGES = [
    "/",
    "/cards",
    "/cards/full",
    "/cards/full/problems",
    "/cards/full/log",
    "/cards/full/questions/a-large-sample",
    "/cards/knn-bias-variance",
    "/decks/generalization",
    "/decks/generalization/toolkit",
    "/decks/generalization/formula-sheet?cover=true",
    "/practice",
    "/problems",
    "/questions?level=1",
    "/plan",
    "/progress",
    "/settings",
    "/nowhere",
]


@pytest.fixture(params=[(390, "dark"), (1440, "light")], ids=["phone", "desktop"])
def page(request, new_page):
    width, scheme = request.param
    return new_page(viewport={"width": width, "height": 850}, color_scheme=scheme)


def test_the_pages(page, api, clock):
    api.patch("/settings", json={"interview_date": "2026-01-16"})
    for marks in (["looked"], ["looked"], [], ["slipped"], []):
        clock.move(days=1)
        api.post("/attempts", json={"card": "full", "finished_at": str(clock.now), "seconds": 170, "marks": marks})
    for path in PAGES:
        page.goto(path)
        expect_accessible(page)


def test_each_stage_of_an_attempt(page):
    begin(page, "full")
    expect_accessible(page)
    for key, stage in [("r", "steps"), ("a", "steps"), ("a", "steps"), ("1", "steps"), ("2", "number")]:
        press(page, key, stage)
        expect_accessible(page)
    page.keyboard.type("3")
    for key, stage in [("Enter", "check"), ("Enter", "recall"), ("Enter", "recall"), ("1", "spoken"), ("x", "result")]:
        press(page, key, stage)
        expect_accessible(page)


def test_the_other_ways_to_work_a_look_and_a_debrief(page):
    begin(page, "bessel")
    for mode in ("Keyboard", "Paper"):
        page.get_by_role("button", name=mode).click()
        expect_accessible(page)
    page.goto("/cards/bessel")
    expect_accessible(page)

    mock = page.request.post("/mocks", form={"minutes": 20, "loop": "screen"}).url
    page.request.post(f"{mock.replace('/attempts/', '/mocks/').removesuffix('-1')}/end")
    page.goto(page.request.post(f"{mock}/give-up").url)
    expect_accessible(page)


def test_a_screen_reader_gets_the_maths(browser, server):
    """The stylesheet defers the MathML, which Chromium undoes only while a screen reader runs."""
    arguments = ["--no-proxy-server", "--force-renderer-accessibility"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=arguments) as reading:
        page = reading.new_page(base_url=server.url)
        begin(page, "bessel")
        nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]

    assert sum(node["role"]["value"] == "MathMLMath" for node in nodes if not node["ignored"]) >= 2
