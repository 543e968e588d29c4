import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlmodel import SQLModel

from app.paths import MIGRATIONS, ROOT
from app.settings import Settings
from app.store import automatic, inspection
from app.store.errors import DataError
from app.store.inspection import known_schemas, schema_of
from app.store.restore import restore
from app.store.upgrade import upgrade
from app.web.application import create_app
from tests.data.history import files, fill, log, rows, running
from tests.web import learner


def execute(database, statement):
    with closing(sqlite3.connect(database)) as db, db:
        return db.execute(statement).fetchall()


def test_a_second_server_is_refused_until_the_first_stops(settings, clock):
    with running(settings, clock), pytest.raises(DataError, match="already running"):
        create_app(settings, clock)
    with running(settings, clock) as client:
        assert client.get("/").status_code == 200


def blot_the_attempts(database):
    [(page,)] = execute(database, "SELECT rootpage FROM sqlite_master WHERE name = 'attempt'")
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "message", "is_large"),
    [
        (lambda path: execute(path, "UPDATE alembic_version SET version_num = '9999'"), "newer version", False),
        (lambda path: path.write_bytes(b"rubbish" * 1000), "damaged", False),
        (lambda path: path.write_bytes(path.read_bytes()[:-8192]), "damaged", True),
        (blot_the_attempts, "damaged", False),
        (blot_the_attempts, "damaged", True),
        (lambda path: path.write_bytes(b""), "missing or empty", False),
        (lambda path: path.unlink(), "missing or empty", False),
    ],
)
def test_an_unusable_database_stops_the_start_untouched(settings, clock, monkeypatch, spoil, message, is_large):
    if is_large:
        monkeypatch.setattr(inspection, "_SMALL_BYTES", 0)
    with running(settings, clock) as client:
        log(client, "kept")
        client.app.state.backups.take_if_due()
    spoil(settings.database)
    before = files(settings.data_dir)

    with pytest.raises(DataError, match=message) as refusal:
        create_app(settings, clock)

    (backup,) = automatic.kept(settings)
    assert backup.path.name in str(refusal.value)
    assert files(settings.data_dir) == before
    restore(settings, backup.path, clock())
    with running(settings, clock) as client:
        assert [attempt["id"] for attempt in client.get("/api/attempts").json()] == ["kept"]


def copy_back(present, earlier, schema):
    """Make a database of an earlier schema, with as much of the present one's contents as it has columns for."""
    earlier.parent.mkdir()
    upgrade(earlier, schema)
    with closing(sqlite3.connect(earlier)) as db, db:
        db.execute("ATTACH ? AS present", [str(present)])
        for table in rows(earlier).keys() - {"alembic_version", "sqlite_sequence"}:
            columns = ", ".join(f'"{name}"' for (name,) in db.execute(f"SELECT name FROM pragma_table_info('{table}')"))
            db.execute(f'REPLACE INTO main."{table}" ({columns}) SELECT {columns} FROM present."{table}"')


@pytest.mark.parametrize("schema", known_schemas()[:-1])
def test_each_earlier_schema_is_backed_up_then_upgraded_whole(client, settings, clock, tmp_path, schema):
    fill(client, clock)
    earlier, restored = Settings(tmp_path / "earlier"), Settings(tmp_path / "restored")
    copy_back(settings.database, earlier.database, schema)
    shutil.copytree(settings.own_cards, earlier.own_cards)
    before = rows(earlier.database)
    del before["alembic_version"]

    with running(earlier, clock) as upgraded:
        for path in ("/api/cards", "/api/attempts", "/api/settings", "/api/plan"):
            assert upgraded.get(path).json() == client.get(path).json()

    (backup,) = automatic.kept(earlier)
    restore(restored, backup.path, clock())
    for database in (earlier.database, restored.database):
        assert schema_of(database) == known_schemas()[-1]
        after = rows(database)
        for table, old in before.items():
            new = [{column: row[column] for column in old[0]} for row in after[table]] if old else []
            assert sorted(new, key=repr) == old


def test_an_upgrade_keeps_a_late_grade_as_a_sight_of_the_answer(client, settings, clock, tmp_path):
    url = learner.start(client, "bessel")
    client.post(f"{url}/reveal")
    clock.move(days=1)
    learner.grade(client, url, "right", "right")
    learner.drill(client, clock, "bessel", "right", "right")
    earlier = Settings(tmp_path / "earlier")
    copy_back(settings.database, earlier.database, "0003")
    shutil.copytree(settings.own_cards, earlier.own_cards)

    with running(earlier, clock) as upgraded:
        assert learner.standing(upgraded, "bessel")["streak"] == 1
        assert learner.stored(upgraded, url).seen_at == learner.stored(client, url).seen_at != []


def test_a_migration_that_fails_changes_nothing(settings, clock):
    upgrade(settings.database, known_schemas()[0])
    execute(settings.database, "INSERT INTO revision VALUES (99, 'orphan', '', '')")
    before = rows(settings.database)
    with pytest.raises(DataError, match="as it was"):
        upgrade(settings.database)
    assert rows(settings.database) == before


def test_the_models_match_the_migrations(client):
    with client.app.state.site.db.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx.connection()), SQLModel.metadata) == []
    in_order = [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]
    assert known_schemas() == in_order[::-1]


def test_an_ordinary_start_does_not_import_alembic(settings):
    upgrade(settings.database)
    script = """
import pathlib, sys
from app.settings import Settings
from app.web.application import create_app
create_app(Settings(pathlib.Path(sys.argv[1])))
sys.exit("alembic" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script, settings.data_dir], cwd=ROOT).returncode == 0


def test_a_full_disk_is_named_and_the_same_request_then_succeeds(client, clock):
    def limit(pages):
        with client.app.state.site.db.write() as tx:
            tx.connection().exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    body = {"id": "a", "card": "ridge-svd", "finished_at": clock().isoformat(), "seconds": 60, "marks": []}
    limit(1)
    refused = client.post("/api/attempts", json=body)
    assert refused.status_code == 503
    assert "disk is full" in refused.json()["detail"]
    assert client.get("/api/attempts").json() == []
    limit(10**6)
    assert client.post("/api/attempts", json=body).status_code == 201
