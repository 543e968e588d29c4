"""A history with something of every kind in it, and ways to compare two."""

import sqlite3
from contextlib import closing, contextmanager
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi.testclient import TestClient
from PIL import Image

from app.practice import drill, grading, mock, numbers, photos, preferences, questions, record, repair, work
from app.store import accounts
from app.store.drafts import Text
from app.store.ink import Entry
from app.store.learners import OWNER
from app.web.application import create_app

NOTE = '=1+1, "σ²"\nsecond line'


@contextmanager
def running(settings, clock):
    with TestClient(create_app(settings, clock), base_url="http://127.0.0.1") as client:
        yield client


def desk_of(client, learner=OWNER):
    return client.app.state.site.desk(learner)


def log(client, id, card="bessel", learner=OWNER):
    desk = desk_of(client, learner)
    return record.log(desk, id, card, desk.now, 100, [])


def fill(client, clock, learner=OWNER):
    def desk():
        clock.move(seconds=7)
        return desk_of(client, learner)

    decks = {"generalization": False, "regression": False}
    preferences.change(desk(), timezone="Asia/Kolkata", daily_minutes=45, days_off=[6], decks=decks)
    drill.start(desk(), "full", "timed")
    work.add_ink(desk(), "timed", [stroke("a"), Entry(id="b", kind="erase", layer="work", at=9, strokes=["a"])])
    work.save_text(desk(), "timed", Text(id="page", layer="work", at=5, text="$σ^2$"), {})
    for colour in ("white", "grey"):
        photos.add(desk(), "timed", jpeg(colour))
    drill.reveal(desk(), "timed")
    grading.grade(desk(), "timed", 0, "right")
    grading.grade(desk(), "timed", 1, "slipped")
    numbers.answer(desk(), "timed", ["12/5"])
    numbers.answer(desk(), "timed", ["3"])
    grading.recall(desk(), "timed", ["A"], "the fitted mean")
    grading.tick_spoken(desk(), "timed", [0])
    grading.write_note(desk(), "timed", NOTE)
    record.correct(desk(), "timed", 75, [], {}, "right")
    card = desk().card("full")
    questions.tick(desk(), card, card.questions[0], [1], "question")
    repair.start_retry(desk(), "full", "retry", card.steps[1].name, 1)
    drill.give_up(desk(), "retry")
    drill.start(desk(), "bessel", "discarded")
    drill.give_up(desk(), "discarded")
    clock.move(days=2)
    log(client, "logged", "hat-matrix", learner)
    repair.start_guided(desk(), "bessel", "guided")
    repair.show_step(desk(), "guided", 0)
    mock.start(desk(), "mock", 20, "research")
    drill.reveal(desk(), "mock-1")
    drill.start(desk(), "ridge-svd", "running")
    work.add_ink(desk(), "running", [stroke("c")])


def stroke(id):
    return Entry(id=id, kind="stroke", layer="work", at=1, size=20, points=[100, 100, 50, 0, 5, -5, 1, 8])


def jpeg(colour):
    Image.new("RGB", (40, 30), colour).save(file := BytesIO(), "JPEG")
    return file.getvalue()


def add_partner(client):
    with client.app.state.site.db.write() as tx:
        return accounts.add_learner(tx, "Partner").learner_id


def rows(database, tables=None, learner=None):
    """Each table's rows, as dictionaries. With a learner, only theirs, and without their id."""
    with closing(sqlite3.connect(database)) as db:
        db.row_factory = sqlite3.Row
        tables = tables or [row["name"] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        found = {table: [dict(row) for row in db.execute(f'SELECT * FROM "{table}"')] for table in tables}
    if learner:
        found = {table: [row for row in each if row.pop("learner_id") == learner] for table, each in found.items()}
    return {table: sorted(each, key=repr) for table, each in found.items()}


def files(folder):
    """Whoever merely reads a database may leave an empty log and its index beside it."""
    found = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return {path.relative_to(folder).as_posix(): data for path in found if (data := path.read_bytes())}


def unzipped(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(file, entries, method=ZIP_DEFLATED):
    with ZipFile(file, "w", method) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return file
