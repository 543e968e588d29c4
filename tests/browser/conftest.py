import shutil

import httpx2
import pytest
from playwright.sync_api import sync_playwright

from tests.support import Server

# tablet.test reaches loopback but is not a secure context, like a tablet on plain HTTP.
ARGUMENTS = [
    "--host-resolver-rules=MAP tablet.test 127.0.0.1",
    "--no-proxy-server",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=ARGUMENTS)


@pytest.fixture
def server(settings, clock):
    server = Server(settings, clock)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def api(server):
    with httpx2.Client(base_url=f"{server.url}/api", trust_env=False) as client:
        yield client


@pytest.fixture
def new_page(browser, server):
    """Opens a page in a browser profile of its own. A script error or a breach of the CSP fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        defaults = {"base_url": server.url, "viewport": {"width": 1440, "height": 900}, "timezone_id": "UTC"}
        context = browser.new_context(**defaults | options)
        context.set_default_timeout(15_000)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
