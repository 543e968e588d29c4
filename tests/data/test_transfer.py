import csv
import io
import json
from pathlib import Path

import pytest
from sqlmodel import SQLModel

from app.practice import drill, grading, preferences
from app.practice.transfer import exporting, importing
from app.settings import Settings
from app.store import accounts, transfer
from app.store.learners import OWNER
from tests.data.history import NOTE, add_partner, desk_of, files, fill, log, rows, running, unzipped, zipped
from tests.support import SMALLEST_CARD

PAGES = ["/", "/cards", "/cards/bessel", "/practice", "/plan", "/progress", "/settings", "/settings/attempts.csv"]


@pytest.fixture
def exported(client, clock):
    fill(client, clock)
    return client.get("/settings/export").content


@pytest.fixture
def there(tmp_path):
    return Settings(tmp_path / "there")


@pytest.fixture
def other(there, clock):
    with running(there, clock) as other:
        yield other


def send(client, entries):
    file = entries if isinstance(entries, bytes) else zipped(io.BytesIO(), entries).getvalue()
    return client.post("/settings/import?cards=true", content=file)


def cards(settings):
    return {name: data for name, data in files(settings.own_cards).items() if name != ".ids.json"}


def history(settings, learner=OWNER):
    return rows(settings.database, transfer.TABLES, learner)


def assert_every_page_opens(client, settings):
    stored = history(settings)
    paths = [f"/attempts/{each['id']}{rest}" for each in stored["attempt"] for rest in ("", "?stage=check", "/work")]
    for path in [*PAGES, *paths, *(f"/mocks/{each['id']}" for each in stored["mock"])]:
        assert client.get(path).status_code == 200, path


def test_every_table_is_exported_or_listed_as_left_out(client, settings, exported):
    stored = rows(settings.database)
    assert stored.keys() - {"alembic_version", "sqlite_sequence"} == {*transfer.TABLES, *transfer.LEFT_OUT}
    for name, table in transfer.TABLES.items():
        assert stored[name], f"history.fill must put something in {name}"
        assert table.record.model_fields.keys() == set(SQLModel.metadata.tables[name].c.keys())


def test_everything_moves_to_a_new_install_and_twice_adds_nothing(client, settings, exported, other, there):
    other.get("/api/cards")  # so that stale standings would show
    assert "Added 7 attempts, 2 photos, 1 mock interview" in send(other, exported).text

    assert history(there) == history(settings)
    assert cards(there) == cards(settings)
    assert desk_of(other).preferences == desk_of(client).preferences
    assert other.get("/api/cards").json() == client.get("/api/cards").json()
    assert_every_page_opens(other, there)
    before = rows(there.database)
    assert "Nothing new" in send(other, exported).text
    assert rows(there.database) == before
    assert not list(there.data_dir.glob(".partial*"))


def test_an_export_of_format_1_still_imports(other, there):
    """Never make this file again: it stands for those that learners are keeping."""
    assert "Added 7 attempts" in send(other, Path(__file__).with_name("export-1.zip").read_bytes()).text
    assert [len(history(there)[name]) for name in ("ink", "draft", "photo", "result")] == [3, 1, 2, 3]
    assert_every_page_opens(other, there)


def test_an_import_replaces_nothing(exported, other, there):
    (there.own_cards / "full.md").write_text(SMALLEST_CARD, "utf-8")  # one file's name, and the other's id
    preferences.change(desk_of(other), daily_minutes=10)
    log(other, "timed")
    drill.start(desk_of(other), "ridge-svd", "mine")
    before, chosen = history(there), desk_of(other).preferences

    report = send(other, exported).text

    assert "Left out 1 unfinished attempt" in report
    assert "Left out 2 files" in report
    after = history(there)
    assert all(row in after["attempt"] for row in before["attempt"])
    assert len(after["attempt"]) == 7
    assert after["ink"] == after["photo"] == []
    assert desk_of(other).preferences == chosen
    assert cards(there) == {"full.md": SMALLEST_CARD.encode()}
    assert_every_page_opens(other, there)


def test_a_copy_of_a_card_does_not_take_its_history_in_a_move(client, settings, other, there):
    (settings.own_cards / "a-copy.md").write_text(SMALLEST_CARD, "utf-8")
    entries = unzipped(io.BytesIO(client.get("/settings/export").content))
    odd = {"cards/.hidden.md": "a", "cards/run.sh": "a", "cards/full.md/a.md": "a", "cards/big.md": "a" * 300_000}
    assert "Left out 5 files" in send(other, entries | odd).text
    assert cards(there).keys() == {"bessel.md", "full.md"}


def test_attempts_wait_while_their_id_means_another_card(settings, exported, other, there):
    there.own_cards.mkdir(exist_ok=True)
    file = there.own_cards / "bessel.md"
    file.write_text("# Ito's lemma\n## Statement\nExpand it.\n## Derivation\nSo.")
    assert "Left out the attempts at <code>bessel</code>" in send(other, exported).text
    assert "bessel" not in {each["card"] for each in history(there)["attempt"]}
    file.rename(there.own_cards / "ito.md")
    assert "Left out" not in send(other, exported).text
    assert history(there) == history(settings)


def test_a_newcomer_keeps_what_they_have_chosen(exported, other):
    preferences.change(desk_of(other), timezone="Europe/Paris")
    send(other, exported)
    assert other.get("/api/settings").json().items() >= {"timezone": "Europe/Paris", "daily_minutes": 45}.items()


def test_a_partner_moves_only_their_own_history(client, settings, exported, other, there, tmp_path):
    partner, file = add_partner(other), tmp_path / "export.zip"
    entries = unzipped(io.BytesIO(exported))
    entries["attempt.jsonl"] = entries["attempt.jsonl"].replace(b'{"id"', b'{"learner_id":1,"id"')
    importing.import_file(desk_of(other, partner), zipped(file, entries), there.own_cards)
    assert history(there, partner) == history(settings)
    assert not any(history(there).values())
    assert cards(there) == {}

    partner = add_partner(client)
    log(client, "theirs", learner=partner)
    with desk_of(client).db.write() as tx:
        accounts.save(tx, accounts.Account(learner_id=partner, name="Partner", password_hash="secret"))
    exporting.export(desk_of(client, partner), settings.own_cards, theirs := io.BytesIO())
    entries = unzipped(theirs)
    assert {name for name, data in entries.items() if data} == {
        *("blankboard.json", "preferences.json", "revision.jsonl", "attempt.jsonl")
    }
    assert json.loads(entries["attempt.jsonl"])["id"] == "theirs"
    assert b"secret" not in b"".join(entries.values())


def edit(entries, name, id, /, **fields):
    records = [json.loads(line) for line in entries[name].splitlines()]
    lines = (json.dumps(each | fields if id in (None, each["id"]) else each) for each in records)
    return entries | {name: "\n".join(lines)}


def faults(good):
    def attempt(id, /, **fields):
        return edit(good, "attempt.jsonl", id, **fields)

    def repeated(name, count, **fields):
        first = json.loads(good[name].splitlines()[0]) | fields
        return good | {name: "\n".join(json.dumps(first | {"id": f"n{n}"}) for n in range(count))}

    number = {"problem": "any-rows", "values": {"n": 1, "S": 2}, "answers": [1]}
    yield "time zone", attempt("timed", timezone="Mars/Olympus")
    yield "steps: Input should be", attempt("timed", steps=[{"index": 0, "name": "a", "grade": "fine"}])
    yield "steps are not", attempt("timed", steps=[{"index": 2, "name": "a"}])
    yield "shows steps", attempt("running", shown=99)
    yield "no finish time", attempt("timed", finished_at=None)
    yield "out of range", attempt("timed", finished_at="9999-12-31T23:59:59Z")
    yield "has no zone", attempt("timed", started_at="2026-01-01T00:00:00")
    yield "time taken", attempt("timed", seconds=10**30)
    yield "part of an address", attempt("logged", id="../a")
    yield "text is missing", attempt("timed", revision="gone")
    yield "another card", attempt("timed", card="bessel")
    yield "has no steps", attempt("guided", steps=[])
    yield "second unfinished", attempt("discarded", state="running")
    yield "repeated", attempt("logged", id="timed")
    yield "mock interview is missing", attempt("mock-1", mock="gone")
    yield "follow-up", attempt("mock-1", spoken={"question": "gone", "answered": False})
    yield "card's problems", attempt("timed", number=number | {"problem": "gone"})
    yield "no values", attempt("timed", number=number | {"values": {}})
    yield "worked out", attempt("timed", number=number)
    yield "limit of 256 KB", attempt("timed", note="a" * 300_000)
    yield "altered", edit(good, "revision.jsonl", None, text="no longer a card")
    yield "score", edit(good, "result.jsonl", None, score=10**30)
    yield "off the board", edit(good, "ink.jsonl", "a", points=[-1, 0, 0, 0])
    yield "has no attempt", edit(good, "ink.jsonl", "a", attempt="gone")
    yield "5 MB of ink", repeated("ink.jsonl", 7, kind="erase", points=[], strokes=["a" * 40] * 20_000)
    yield "100 KB of typed", repeated("draft.jsonl", 2, text="a" * 60_000)
    yield "over 6 photos", repeated("photo.jsonl", 7) | {f"photos/{n}.jpg": good["photos/1.jpg"] for n in range(8)}
    yield "whole JPEG", good | {"photos/2.jpg": b"<script>"}
    yield "line 1 of mock.jsonl", good | {"mock.jsonl": b"[]"}
    yield "no result.jsonl", {name: data for name, data in good.items() if name != "result.jsonl"}
    yield "at least one day", good | {"preferences.json": json.dumps({"days_off": list(range(7))})}
    yield "newer version", good | {"blankboard.json": good["blankboard.json"].replace(b":1,", b":99,")}
    yield "leads out", good | {"cards/../escaped.md": b"a"}
    yield "100 times", good | {"ink.jsonl": bytes(65 * 2**20)}
    yield "not a Blankboard export", b""


def test_a_faulty_export_is_refused_whole(exported, other, there):
    before = rows(there.database)
    for message, entries in faults(unzipped(io.BytesIO(exported))):
        response = send(other, entries)
        assert (response.status_code in (413, 422), message in response.text) == (True, True), (message, response.text)
    too_long = other.post("/settings/import", headers={"Content-Length": str(2**31 + 1)})
    assert (too_long.status_code, "2 GB" in too_long.text) == (413, True)
    assert rows(there.database) == before
    assert cards(there) == {}


def test_an_import_that_fills_the_disk_leaves_nothing_behind(exported, other, there):
    with desk_of(other).db.write() as tx:
        tx.connection().exec_driver_sql("PRAGMA max_page_count = 1")
    before = rows(there.database)
    response = send(other, exported)
    assert (response.status_code, "disk is full" in response.text) == (503, True)
    assert rows(there.database) == before
    assert cards(there) == {}


def test_the_csv_has_each_graded_attempt_and_no_formula(client, exported):
    def table(**dialect):
        text = client.get("/settings/attempts.csv").content.decode("utf-8-sig")
        return list(csv.reader(io.StringIO(text, newline=""), **dialect))

    header, first, *rest = table()
    assert (
        dict(zip(header, first, strict=True)).items()
        >= {
            "id": "timed",
            "finished_at": "2026-01-05T19:00:49Z",
            "local_time": "2026-01-06 00:30:49",
            "outcome": "marked",
            "slipped_steps": "2",
            "note": f"'{NOTE}",
        }.items()
    )
    assert [row[0] for row in rest] == ["retry", "logged"]

    log(client, "@SUM(A1)")
    grading.write_note(desk_of(client), "timed", "+1;=2\t-3\n @4")
    cells = [cell for delimiter in ",;\t" for row in table(delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
