import shutil
import sqlite3
import stat
from contextlib import closing
from zipfile import ZIP_BZIP2

import pytest
from click.testing import CliRunner

from app.cli import commands
from app.practice import access
from app.settings import Settings
from app.store import accounts
from app.store.learners import OWNER
from tests.data.history import desk_of, files, fill, log, rows, running, unzipped, zipped


def run(command, file, settings):
    return CliRunner().invoke(commands, [command, str(file), "--data-dir", str(settings.data_dir)])


@pytest.fixture
def backup(settings, clock, tmp_path):
    """A backup of one attempt, from a stopped server that has since stored another."""
    with running(settings, clock) as client:
        log(client, "before")
        assert run("backup", tmp_path / "backup.zip", settings).exit_code == 0
        log(client, "after")
    return tmp_path / "backup.zip"


def ids(settings):
    return {row["id"] for row in rows(settings.database)["attempt"]}


def test_a_backup_made_just_after_a_grade_restores_everything(client, settings, clock, tmp_path):
    linked = tmp_path / "elsewhere"
    linked.mkdir()
    (linked / "σ.png").write_bytes(b"image")
    (linked / "outside.md").symlink_to(settings.database)
    (settings.own_cards / "linked").symlink_to(linked)
    fill(client, clock)
    fresh = Settings(tmp_path / "fresh #1?")

    assert run("backup", tmp_path / "b.zip", settings).exit_code == 0
    assert run("restore", tmp_path / "b.zip", fresh).exit_code == 0

    assert rows(fresh.database) == rows(settings.database)
    assert files(fresh.own_cards) == files(settings.own_cards) | {"linked/σ.png": b"image"}
    with running(fresh, clock) as restored:
        assert restored.get("/api/cards").json() == client.get("/api/cards").json()
    for private in (tmp_path / "b.zip", fresh.data_dir, fresh.database, *settings.data_dir.glob("*.db*")):
        assert stat.S_IMODE(private.stat().st_mode) & 0o077 == 0


def test_restore_sets_the_present_data_aside_and_can_be_undone(settings, backup, tmp_path):
    (settings.own_cards / "later.md").write_text("later")

    output = run("restore", backup, settings).output

    (aside,) = settings.data_dir.glob("before-restore-*")
    assert str(aside) in output
    assert ids(settings) == {"before"}
    assert "later.md" not in files(settings.own_cards)
    run("backup", tmp_path / "undo.zip", Settings(aside))
    run("restore", tmp_path / "undo.zip", settings)
    assert ids(settings) == {"before", "after"}
    assert "later.md" in files(settings.own_cards)


def test_undoing_a_restore_brings_back_linked_cards(settings, backup, tmp_path):
    (tmp_path / "vault" / "sub").mkdir(parents=True)
    (tmp_path / "vault" / "real.txt").write_text("linked")
    (tmp_path / "vault" / "sub" / "card.md").symlink_to("../real.txt")
    (settings.own_cards / "vault").symlink_to("../../vault")

    run("restore", backup, settings)
    run("backup", tmp_path / "undo.zip", Settings(*settings.data_dir.glob("before-restore-*")))
    run("restore", tmp_path / "undo.zip", settings)

    assert files(settings.own_cards)["vault/sub/card.md"] == b"linked"


def test_restore_keeps_accounts_but_ends_sign_ins_and_tokens(settings, clock, tmp_path):
    with running(settings, clock) as client:
        with desk_of(client).db.write() as tx:
            accounts.save(tx, accounts.Account(learner_id=OWNER, name="Owner", password_hash="hash"))
            token = {"Authorization": f"Bearer {access.issue(tx, OWNER, 'api', clock())}"}
            access.issue(tx, OWNER, "sign_in", clock())
        assert client.get("/api/cards", headers=token).status_code == 200
        run("backup", tmp_path / "b.zip", settings)
    run("restore", tmp_path / "b.zip", settings)
    with running(settings, clock) as client:
        assert client.get("/api/cards", headers=token).status_code == 401
    assert [len(each) for each in rows(settings.database, ["account", "access_key"]).values()] == [1, 0]


def test_restore_replaces_a_damaged_database(settings, backup):
    settings.database.write_bytes(b"rubbish" * 1000)
    assert run("restore", backup, settings).exit_code == 0
    assert ids(settings) == {"before"}


def test_restore_is_refused_under_a_running_server(settings, clock, backup):
    with running(settings, clock):
        result = run("restore", backup, settings)
    assert result.exit_code == 1
    assert "Stop it first" in result.output
    assert ids(settings) == {"before", "after"}


def test_a_restore_that_fails_halfway_through_a_move_loses_nothing(settings, backup, monkeypatch):
    def move(old, new, real=shutil.move):
        if old == settings.database:
            raise PermissionError("not yours")
        real(old, new)

    before = files(settings.data_dir)
    monkeypatch.setattr(shutil, "move", move)
    assert run("restore", backup, settings).exit_code == 1
    assert files(settings.data_dir) == before


def changed(file, entries):
    zipped(file, unzipped(file) | entries)


def after_sql(file, statement):
    database = file.with_suffix(".db")
    database.write_bytes(unzipped(file)["blankboard.db"])
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(statement)
    changed(file, {"blankboard.db": database.read_bytes()})


def manifest(kind, format):
    return {"blankboard.json": f'{{"kind": "{kind}", "format": {format}, "made_at": "2026-01-01T00:00:00Z"}}'}


def flip_a_byte(file):
    data = bytearray(file.read_bytes())
    data[1000] ^= 0xFF
    file.write_bytes(data)


SPOILERS = {
    "empty": (lambda file: file.write_bytes(b""), "not a Blankboard backup"),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:-40]), "cut short"),
    "flipped": (flip_a_byte, "damaged"),
    "another zip": (lambda file: zipped(file, {"a.txt": "a"}), "not a Blankboard backup"),
    "an export": (lambda file: changed(file, manifest("export", 1)), "Import it from Settings"),
    "newer format": (lambda file: changed(file, manifest("backup", 99)), "newer version"),
    "empty database": (lambda file: changed(file, {"blankboard.db": b""}), "no database"),
    "no database": (lambda file: zipped(file, manifest("backup", 1)), "no database"),
    "not a database": (lambda file: changed(file, {"blankboard.db": b"x" * 5000}), "damaged"),
    "newer schema": (lambda file: after_sql(file, "UPDATE alembic_version SET version_num = '9999'"), "newer version"),
    "orphans": (lambda file: after_sql(file, "DELETE FROM learner"), "damaged"),
    "dots": (lambda file: changed(file, {"cards/../../escaped.md": "a"}), "leads out"),
    "backslashes": (lambda file: changed(file, {"cards/..\\..\\escaped.md": "a"}), "leads out"),
    "absolute": (lambda file: changed(file, {f"{file.parent}/escaped.md": "a"}), "leads out"),
    "bomb": (lambda file: changed(file, {"cards/a.md": bytes(65 * 2**20)}), "100 times"),
    "long index": (lambda file: zipped(file, {f"{n}{'a' * 60_000}": "" for n in range(150)}), "too many files"),
    "bzip2": (lambda file: zipped(file, unzipped(file), ZIP_BZIP2), "another way"),
}


def test_a_bad_file_is_refused_and_nothing_changes(settings, backup):
    good, before = backup.read_bytes(), files(settings.data_dir)
    for name, (spoil, message) in SPOILERS.items():
        backup.write_bytes(good)
        spoil(backup)
        result = run("restore", backup, settings)
        assert (result.exit_code, message in result.output) == (1, True), (name, result.output, result.exception)
        assert files(settings.data_dir) == before, name
    assert not list(backup.parent.rglob("escaped.md"))


def test_backup_replaces_only_an_older_backup(settings, backup):
    before = files(settings.data_dir)
    log_file = settings.data_dir / "blankboard.db-wal"
    for target in (settings.database, log_file, settings.own_cards / "b.zip", backup.parent / "missing" / "b.zip"):
        assert run("backup", target, settings).output.startswith("Error: ")
    assert files(settings.data_dir) == before
    assert run("backup", backup, settings).exit_code == 0
    run("restore", backup, settings)
    assert ids(settings) == {"before", "after"}


def test_backing_up_the_wrong_directory_says_so(tmp_path):
    assert "nothing to back up" in run("backup", tmp_path / "b.zip", Settings(tmp_path / "typo")).output
    assert not list(tmp_path.iterdir())
