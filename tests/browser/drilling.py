"""Moving through an attempt's page."""

import re

from app.practice import attempts
from app.store.learners import OWNER


def at_stage(page, name):
    page.locator(f"#stage[data-stage={name}]").wait_for()


def press(page, key, then):
    """Press a key, and wait until the stage that it replaces has gone and the next is ready."""
    before = page.locator("#stage").element_handle()
    page.keyboard.press(key)
    before.wait_for_element_state("hidden")
    at_stage(page, then)
    page.wait_for_function("!document.querySelector('.htmx-request')")


def begin(page, card):
    page.goto(f"/cards/{card}")
    page.keyboard.press("Enter")
    page.wait_for_url("**/attempts/*")
    page.locator("#board[data-loaded]").wait_for(state="attached")


def current(page, server):
    return attempts.find(server.app.state.site.desk(OWNER), re.search(r"/attempts/(\w+)", page.url)[1])
