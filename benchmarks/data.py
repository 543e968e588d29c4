"""Times backup, restore, export, import and the start: `python -m benchmarks.data [ATTEMPTS ...]`.

Each attempt has 150 strokes of 40 points, and one in twenty has a photo. A command's time includes its start.
"""

import io
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import timedelta
from random import Random

from PIL import Image

from app.practice.attempts import new_attempt
from app.settings import Settings
from app.store import attempts, ink, photos
from app.store.ink import Entry
from app.store.learners import OWNER
from app.store.photos import Photo
from benchmarks.harness import print_table
from benchmarks.server import COMMAND, Client, Server, enrol, opened, scratch, stroke

STROKES = 150
PHOTO_EVERY = 20


def fill(folder, count):
    chance = Random(0)
    strokes = [Entry(**stroke(f"s{n}", n)) for n in range(20 * STROKES)]
    Image.effect_noise((2000, 1500), 5).convert("RGB").save(jpeg := io.BytesIO(), "JPEG", quality=82)
    photo = {"learner_id": OWNER, "id": "a", "width": 2000, "height": 1500, "jpeg": jpeg.getvalue()}
    with opened(folder) as site, site.db.write() as tx:
        desk = site.desk(OWNER)
        for n in range(count):
            card = chance.choice(desk.cards_on)
            attempt = new_attempt(desk, tx, card, f"a{n}", "timed", range(len(card.steps)))
            attempt.started_at = desk.now - timedelta(hours=4 * (count - n))
            attempt.finished_at = attempt.graded_at = attempt.started_at + timedelta(seconds=150)
            attempt.state, attempt.seconds = "graded", 150
            for step in attempt.steps:
                step.grade = "right"
            attempts.save(tx, attempt)
            tx.flush()
            ink.add(tx, OWNER, attempt.id, chance.sample(strokes, STROKES))
            if n % PHOTO_EVERY == 0:
                photos.save(tx, Photo(**photo, attempt=attempt.id, added_at=desk.now))


def command(*arguments):
    subprocess.run([*COMMAND, *arguments], stdout=subprocess.DEVNULL, check=True)


def megabytes(file):
    return f"{file.stat().st_size / 2**20:,.0f} MB"


def measure(folder, count):
    found = {}

    @contextmanager
    def timed(name):
        began = time.perf_counter()
        yield
        found[name] = f"{time.perf_counter() - began:.2f} s"

    here, there, backup, export = (folder / name for name in ("here", "there", "backup.zip", "export.zip"))
    (owner,), (newcomer,) = enrol(here, 1), enrol(there, 1)
    fill(here, count)
    found["Database"] = megabytes(Settings(here).database)
    with timed("`backup`"):
        command("backup", backup, "--data-dir", here)
    found["Backup file"] = megabytes(backup)
    with timed("`restore`"):
        command("restore", backup, "--data-dir", folder / "restored")
    began = time.perf_counter()
    with Server(here) as server, export.open("wb") as file:
        client = Client(server, owner)
        assert client.get("/").status == 200
        found["Start to first page"] = f"{time.perf_counter() - began:.2f} s"
        with timed("CSV"):
            assert client.get("/settings/attempts.csv").body.count(b"\n") == count + 1
        with timed("Export"):
            shutil.copyfileobj(client.open("GET", "/settings/export"), file)
        found["Server's peak memory, exporting"] = f"{server.peak_megabytes()} MB"
    found["Export file"] = megabytes(export)
    with Server(there) as server:
        with timed("Import"):
            reply = Client(server, newcomer).upload("/settings/import", export)
        assert f"Added {count:,} attempts" in reply.text, reply.text
        found["Server's peak memory, importing"] = f"{server.peak_megabytes()} MB"
    return found


def main(counts):
    columns = []
    for count in counts:
        with scratch() as folder:
            columns.append(measure(folder, count))
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table(["", *(f"{count:,} attempts" for count in counts)], rows)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [500, 5000])
