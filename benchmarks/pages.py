"""Times each page and API route at the server, and the start: python -m benchmarks.pages"""

import http.client
import json
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from benchmarks.harness import p95, print_table
from benchmarks.history import populate
from benchmarks.server import Server

SIZES = [(30, 500), (1000, 50_000)]
ROUNDS = 25
CARD = "minimum-norm"
PAGES = [
    "/",
    "/cards",
    "/cards?q=ridge+filter",
    f"/cards/{CARD}",
    f"/cards/{CARD}/problems",
    "/problems",
    "/practice",
    "/questions",
    "/progress",
    "/plan",
    "/plan.ics",
    "/settings",
    "/decks/generalization/formula-sheet",
    "/decks/generalization/toolkit",
    "/api/cards",
    "/api/attempts",
    "/api/plan",
    "/api/settings",
]


class Timer:
    """Times whole requests on one loopback connection, with compression, as a browser sends them."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)
        self.samples: dict[str, list[float]] = defaultdict(list)

    def send(self, name: str, method: str, path: str, *, htmx: bool = False, **fields: object) -> str:
        """Returns where the reply redirects to, if anywhere."""
        is_api = path.startswith("/api/")
        headers = {
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json" if is_api else "application/x-www-form-urlencoded",
        }
        body = (json.dumps(fields) if is_api else urlencode(fields)) if fields else None
        began = time.perf_counter()
        self._connection.request(method, path, body, headers | ({"HX-Request": "true"} if htmx else {}))
        reply = self._connection.getresponse()
        reply.read()
        self.samples[name].append((time.perf_counter() - began) * 1000)
        if reply.status >= 400:
            raise RuntimeError(f"{method} {path} gave {reply.status}")
        return reply.headers.get("Location", "")


def drill(timer: Timer) -> None:
    url = timer.send("Start", "POST", f"/cards/{CARD}/start")
    timer.send("The timed view", "GET", url)
    timer.send("Clock", "GET", f"{url}/clock")
    time.sleep(0.5 if len(timer.samples["Clock"]) == 1 else 0)  # a learner thinks, and the steps are typeset
    timer.send("Reveal", "POST", f"{url}/reveal", htmx=True)
    for index in range(11):
        timer.send("Grade a step", "POST", f"{url}/steps/{index}", htmx=True, grade="right")
    timer.send("The number", "POST", f"{url}/number", htmx=True, typed="1")
    timer.send("The worked check", "POST", f"{url}/number/skip", htmx=True)
    timer.send("The result", "GET", url, htmx=True)


def measure(cards: int, tries: int) -> tuple[dict[str, list[float]], list[object]]:
    with tempfile.TemporaryDirectory() as folder:
        populate(Path(folder), cards, tries)
        starts = []
        for _ in range(5):
            began = time.perf_counter()
            with Server(Path(folder)) as server:
                Timer(server.port).send("", "GET", "/")
                starts.append((time.perf_counter() - began) * 1000)
        with Server(Path(folder)) as server:
            timer, now = Timer(server.port), datetime.now(UTC)
            timer.send("PATCH /api/settings", "PATCH", "/api/settings", interview_date=str(now.date() + timedelta(21)))
            timer.send("/", "GET", "/")
            time.sleep(0.5)  # a learner reads the page
            drill(timer)
            after_a_drill = server.peak_megabytes()
            # Each round changes the history, so no page is timed on standings that it has already worked out.
            for _ in range(ROUNDS):
                logged = {"card": "dropout", "finished_at": now.isoformat(), "seconds": 100, "marks": []}
                timer.send("POST /api/attempts", "POST", "/api/attempts", **logged)
                for path in PAGES:
                    timer.send(path, "GET", path)
                drill(timer)
            return timer.samples, [f"{cards:,} cards", median(starts), after_a_drill, server.peak_megabytes()]


def main() -> None:
    (small, small_start), (large, large_start) = (measure(*size) for size in SIZES)
    header = [f"{cards:,} cards: {column}" for cards, _ in SIZES for column in ("first", "p95")]
    rows = [
        [name, *(x for times in (small[name], large[name]) for x in (times[0], p95(times[1:] or times)))]
        for name in small
    ]
    print_table(["Request, ms", *header], rows)
    print_table(
        ["Size", "Start to first page, ms", "MB after a drill", "MB after every page"], [small_start, large_start]
    )


if __name__ == "__main__":
    main()
