"""A whole drill under /drill/, through a real nginx that is set up as the manual says."""

import os
import re
import shutil
import socket
import subprocess
import time
from dataclasses import replace
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from app.paths import ROOT
from tests.access.support import PASSWORD, claim_path
from tests.browser.board import Board

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
CONFIG = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:%d; %s location / { return 404; } }
}
"""
ADDRESSES_ON_PAGE = """() => ["href", "src", "action", "hx-get", "hx-post", "data-url"].flatMap(
  (name) => [...document.querySelectorAll(`[${name}^="/"]`)].map((each) => each.getAttribute(name)))"""

pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed.")


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def settings(settings, port):
    return replace(settings, base_url=f"http://tablet.test:{port}/drill")


@pytest.fixture(params=["", "/"], ids=["sub-path kept", "sub-path stripped"])
def proxy(request, server, port, tmp_path):
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "self-hosting.md").read_text("utf-8"), re.DOTALL)[1]
    config = tmp_path / "nginx.conf"
    config.write_text(CONFIG % (port, location.replace("http://127.0.0.1:8000", server.url + request.param)))
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", config, "-e", "stderr"]) as nginx:
        while not (tmp_path / "nginx.pid").exists():
            assert nginx.poll() is None
            time.sleep(0.01)
        yield f"http://tablet.test:{port}"
        nginx.terminate()


def test_everything_stays_under_the_sub_path(proxy, new_page, server):
    page, replies, addresses = new_page(base_url=proxy), [], set()
    page.on("response", lambda reply: replies.append((urlsplit(reply.url).path, reply.status)))

    def press(name, within=page):
        button = within.get_by_role("button", name=name, exact=True)
        button.wait_for()
        addresses.update(page.evaluate(ADDRESSES_ON_PAGE))
        button.click()

    page.goto(claim_path(server.app))
    page.get_by_label("Password").fill(PASSWORD)
    press("Set password")
    page.get_by_role("link", name="Settings", exact=True).click()
    press("Make token")
    assert page.get_by_label("Feed address").input_value().startswith(f"{proxy}/drill/plan.ics?token=")
    press("Sign out")
    page.wait_for_url("**/drill/sign-in")

    page.goto("/drill/cards/bessel")
    page.get_by_label("Name", exact=True).fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    press("Sign in")
    press("Start")
    board = Board(page).loaded()
    board.line(50)
    board.stored()
    photo = BytesIO()
    Image.new("RGB", (800, 800), "white").save(photo, "PNG", compress_level=0)  # past nginx's usual limit
    with page.expect_response("**/photos") as upload:
        file = {"name": "paper.png", "mimeType": "image/png", "buffer": photo.getvalue()}
        page.locator("#board [type=file]").first.set_input_files(file)
    assert upload.value.ok
    press("Reveal")
    for step in [1, 2]:
        press("Right", page.get_by_role("form", name=f"Grade step {step}"))
    expect(page.locator("#stage")).to_contain_text("One-week check")

    for path in ["", "cards", "cards/hat-matrix", "decks/regression", "practice", "problems", "plan", "progress"]:
        page.goto(f"/drill/{path}")
        addresses.update(page.evaluate(ADDRESSES_ON_PAGE))
    assert [address for address in addresses if not address.startswith("/drill/")] == []
    assert [reply for reply in replies if not reply[0].startswith("/drill/") or reply[1] >= 400] == []
    assert any(path.endswith(".woff2") for path, _ in replies)
    assert [cookie["path"] for cookie in page.context.cookies()] == ["/drill"]
