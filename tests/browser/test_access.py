"""Signing in, as a laptop and a tablet on plain HTTP do it."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.access.support import PASSWORD, claim_path
from tests.browser.axe import expect_accessible
from tests.browser.board import Board


@pytest.fixture
def settings(settings):
    """The app takes itself to be on a network, though the test's socket is on loopback."""
    return replace(settings, host="0.0.0.0")


@pytest.fixture
def tablet(new_page, server):
    return new_page(base_url=f"http://tablet.test:{server.port}", viewport={"width": 820, "height": 1180})


def set_password(page, link):
    page.goto(link)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("**/")


def sign_in(page, password=PASSWORD):
    page.get_by_label("Name", exact=True).fill("owner")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_a_laptop_signs_a_tablet_in_and_out(page, tablet, server):
    set_password(page, claim_path(server.app))
    page.goto("/settings")
    page.get_by_label("as the tablet reaches it").fill(f"http://tablet.test:{server.port}")
    page.get_by_role("button", name="Sign in a tablet").click()
    expect(page.get_by_role("img", name="QR code")).to_be_in_viewport()
    expect_accessible(page)

    tablet.goto(page.get_by_label("Sign-in link", exact=True).input_value())
    expect_accessible(tablet)
    tablet.get_by_role("button", name="Sign in as owner").click()
    tablet.get_by_role("link", name="Plan", exact=True).click()
    tablet.wait_for_url("**/plan")

    page.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Sign it out").click()
    expect(page.get_by_role("button", name="Sign it out")).to_have_count(0)
    tablet.reload()
    sign_in(tablet, "not the password")
    expect(tablet.get_by_role("alert")).to_contain_text("do not match")
    expect_accessible(tablet)
    sign_in(tablet)
    tablet.wait_for_url("**/plan")


def test_work_survives_a_sign_in_that_lapses_in_mid_attempt(tablet, server, clock):
    set_password(tablet, claim_path(server.app))
    board = Board(tablet).start()
    board.line(50)
    board.stored()

    clock.move(days=31)
    board.line(100)
    board.press("Reveal")
    expect(tablet.locator("#trouble")).to_contain_text("signed out")
    expect_accessible(tablet)
    with tablet.expect_popup() as opened:
        tablet.get_by_role("link", name="Sign in").click()
    sign_in(opened.value)
    opened.value.wait_for_url("**/signed-in")
    with opened.value.expect_event("close"):
        opened.value.evaluate("setTimeout(() => document.querySelector('[data-closes]').click())")

    board.press("Retry")
    expect(tablet.locator("#attempt")).to_have_attribute("data-state", "revealed")
    board.stored()
    board.reload()
    assert board.lines(50, 100) == [50, 100]


def test_work_survives_a_reload_while_signed_out(tablet, server, clock):
    set_password(tablet, claim_path(server.app))
    board = Board(tablet).start()
    clock.move(days=31)
    board.line(50)
    tablet.reload()
    sign_in(tablet)
    board.loaded().stored()
    board.reload()
    assert board.lines(50) == [50]
