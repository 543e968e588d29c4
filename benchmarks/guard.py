"""Times the guards around an app that does nothing, in process: python -m benchmarks.guard"""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from fastapi import Response

from app.practice import access, passwords
from app.settings import Settings
from app.web.application import create_app
from app.web.guards import Guards
from benchmarks.harness import p95, print_table

ROUNDS = 2000


async def timed(app, cookie: str = "") -> list[str]:
    async def send(message) -> None:
        assert message.get("status", 200) == 200

    guards, samples = Guards(Response()), []
    headers = [(b"host", b"127.0.0.1"), (b"cookie", cookie.encode())]
    cpu_before = time.process_time()
    for _ in range(ROUNDS):
        began = time.perf_counter()
        await guards({"type": "http", "method": "GET", "path": "/", "headers": headers, "app": app}, None, send)
        samples.append((time.perf_counter() - began) * 1000)
    cpu = (time.process_time() - cpu_before) * 1000 / ROUNDS
    return [f"{figure:.2f}" for figure in (median(samples), p95(samples), cpu)]


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Settings(Path(folder)))
        db, now = app.state.site.db, app.state.site.clock()
        rows = [["No account, on loopback", *await timed(app)]]
        secret = passwords.choose(db, access.claim_link(db, now), "owner", "long enough", "", now)
        rows.append(["Signed in", *await timed(app, f"blankboard={secret}")])
        db.close()
    print_table(["Request", "Median, ms", "p95, ms", "Mean CPU, ms"], rows)


if __name__ == "__main__":
    asyncio.run(main())
