"""Fills a server's disk in mid-attempt, then makes room: `python -m benchmarks.faults.disk`.

The disk is a small tmpfs in a private mount namespace, so this needs Linux's `unshare`, but not root.
"""

import subprocess
import sys
from contextlib import suppress

from playwright.sync_api import expect

from app.settings import Settings
from app.store.inspection import check_thoroughly
from app.web.credentials import COOKIE
from benchmarks.harness import chromium, print_table
from benchmarks.server import COMMAND, Client, Server, enrol, logged, scratch
from tests.browser.board import Board

DISK_MB = 40
FULL = "disk is full"


def fill(disk):
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as file:
        for _ in range(DISK_MB * 256):
            file.write(bytes(4096))


def drill(disk, server, keys, page):
    """Yields what happened at each stage. Anything else is an error."""
    client, board = Client(server, keys), Board(page).start("ridge-svd")
    board.line(50)
    assert len(board.stored()["ink"]) == 1

    fill(disk)
    board.line(100)
    board.line(150)
    expect(page.locator(".unsent")).to_contain_text(FULL)
    yield "Drawing", f"“{page.locator('.unsent').inner_text()}”"
    board.reload()
    assert board.lines(50, 100, 150) == [50, 100, 150]
    yield "Reloading", "Both unsent strokes are still on the board"
    board.press("Reveal")
    expect(page.locator("#trouble")).to_contain_text(FULL)
    yield "Reveal", "The same message, with Retry"
    refused = client.json("/api/attempts", logged("a", "lasso-kkt"))
    assert (refused.status, FULL in refused.text) == (503, True), refused
    yield "Writing by the API", "503, with the same message"
    assert all(client.get(path).status == 200 for path in ("/", "/cards", "/progress", "/settings/attempts.csv"))
    yield "Reading", "Pages and the CSV still open"
    for refused in (client.get("/settings/export"), client.send("POST", "/settings/import", bytes(10_000))):
        assert (refused.status, "room" in refused.text) == (503, True), refused
    yield "Export and import", "503, asking for room"
    with scratch() as elsewhere:
        subprocess.run([*COMMAND, "backup", elsewhere / "b.zip", "--data-dir", disk / "data"], check=True, stdout=2)
    yield "`backup` to another disk", "Works"

    (disk / "filler").unlink()
    assert len(board.stored()["ink"]) == 3
    board.press("Retry")
    expect(page.locator("#attempt")).to_have_attribute("data-state", "revealed")
    assert client.json("/api/attempts", logged("a", "lasso-kkt")).status == 201
    yield "Making room", "The strokes arrive on their own and Retry works, with no restart"


def start_when_full(disk):
    fill(disk)
    arguments = ["serve", "--no-browser", "--port", "0", "--data-dir", disk / "data"]
    started = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=60)
    assert (started.returncode, "room" in started.stderr, "Traceback" in started.stderr) == (1, True, False), started
    (disk / "filler").unlink()
    check_thoroughly(Settings(disk / "data").database)
    return "Starting when full", f"“{started.stderr.strip().removeprefix('Error: ')}”"


def main():
    expect.set_options(timeout=30_000)
    with scratch() as disk:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "tmpfs", disk], check=True)
        try:
            (keys,) = enrol(disk / "data", 1)
            with Server(disk / "data") as server, chromium() as browser:
                context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
                context.add_cookies([{"name": COOKIE, "value": keys.cookie, "url": server.url}])
                rows = list(drill(disk, server, keys, context.new_page()))
            rows.append(start_when_full(disk))
        finally:
            subprocess.run(["umount", disk], check=True)
    print_table(["On a full disk", "What happens"], rows)


if __name__ == "__main__":
    if sys.argv[1:] == ["--unshared"]:
        main()
    else:
        private = ["unshare", "--map-root-user", "--mount"]
        sys.exit(subprocess.call([*private, sys.executable, "-m", "benchmarks.faults.disk", "--unshared"]))
