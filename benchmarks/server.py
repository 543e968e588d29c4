"""A real server process on loopback, learners with accounts, and ink to send."""

import json
import re
import resource
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlencode

from app.practice import access
from app.settings import Settings, system_clock
from app.store import accounts, data_dir
from app.store.learners import OWNER
from app.web.credentials import COOKIE
from app.web.site import Site

COMMAND = [sys.executable, "-c", "from app.cli import main; main()"]


class Keys(NamedTuple):
    learner: int
    cookie: str
    token: str


class Reply(NamedTuple):
    status: int
    body: bytes
    goes_to: str | None

    @property
    def text(self):
        return self.body.decode()


@contextmanager
def scratch():
    with TemporaryDirectory(prefix="blankboard-") as folder:
        yield Path(folder)


@contextmanager
def opened(folder):
    """The app's insides, for setting things up while no server runs."""
    settings = Settings(folder)
    with data_dir.claim(settings, system_clock()):
        site = Site(settings, system_clock)
        with closing(site.db):
            yield site


def enrol(folder, count):
    """The owner and their partners, each signed in and holding an API token."""
    with opened(folder) as site, site.db.write() as tx:
        accounts.save(tx, accounts.Account(learner_id=OWNER, name="owner"))
        learners = [OWNER, *(accounts.add_learner(tx, f"partner {n}").learner_id for n in range(1, count))]
        return [Keys(id, *(access.issue(tx, id, kind, site.clock()) for kind in ("sign_in", "api"))) for id in learners]


def capped(megabytes):
    """For `preexec_fn`: the process may not take more memory than this."""
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20, megabytes * 2**20))


class Server:
    def __init__(self, folder, port=0, **options):
        arguments = ["serve", "--no-browser", "--host", "127.0.0.1", "--port", str(port), "--data-dir", folder]
        self.process = subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True, **options)
        self.port = int(re.search(r":(\d+)/", self.process.stdout.readline())[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) // 1024

    def cpu_seconds(self):
        return sum(map(int, Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15])) / 100


class Client:
    """One kept-alive connection. It is bare so that it leaves the cores to the server."""

    def __init__(self, server, keys):
        self._connection = HTTPConnection("127.0.0.1", server.port, timeout=300, blocksize=2**20)
        self._headers = {"Cookie": f"{COOKIE}={keys.cookie}", "Authorization": f"Bearer {keys.token}"}
        self._last_used = time.monotonic()

    def open(self, method, path, body=None, headers=None):
        if time.monotonic() - self._last_used > 4:  # the server closes an idle connection after five seconds
            self._connection.close()
        try:
            self._connection.request(method, path, body, self._headers | (headers or {}))
            return self._connection.getresponse()
        finally:
            self._last_used = time.monotonic()

    def send(self, method, path, body=None, headers=None):
        response = self.open(method, path, body, headers)
        return Reply(response.status, response.read(), response.getheader("HX-Redirect"))

    def get(self, path):
        return self.send("GET", path)

    def form(self, path, **fields):
        headers = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
        return self.send("POST", path, urlencode(fields), headers)

    def json(self, path, value):
        return self.send("POST", path, json.dumps(value), {"Content-Type": "application/json"})

    def upload(self, path, file):
        with file.open("rb") as body:
            return self.send("POST", path, body, {"Content-Length": str(file.stat().st_size)})


def stroke(id, at=0, points=40):
    chance = Random(id)
    moves = ([chance.randint(-9, 9), chance.randint(-9, 9), chance.choice([0, 1]), 8] for _ in range(points - 1))
    start = [chance.randint(2000, 6000), chance.randint(2000, 6000), 30, 0]
    path = start + [number for move in moves for number in move]
    return {"id": id, "kind": "stroke", "layer": "work", "at": at, "size": 20, "points": path}


def logged(id, card="ridge-svd"):
    return {"id": id, "card": card, "finished_at": datetime.now(UTC).isoformat(), "seconds": 100, "marks": []}
