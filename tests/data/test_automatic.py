import shutil
import time
from datetime import timedelta
from pathlib import Path

import pytest

from app.store import automatic
from app.store.automatic import DailyBackups, Kept, surplus
from tests.support import MONDAY_EVENING


def days(settings):
    return [each.at.day for each in automatic.kept(settings)]


def test_a_running_server_backs_up_once_a_day_but_not_as_it_starts(client, settings, clock):
    assert days(settings) == []
    backups = DailyBackups(settings, clock, pause_seconds=0.005)
    backups.start()
    for expected, hours_on in [([5], 4), ([5], 2), ([6, 5], 24 * 20), ([26, 6, 5], 0)]:
        deadline = time.monotonic() + 20
        while days(settings) != expected and time.monotonic() < deadline:
            time.sleep(0.005)
        assert days(settings) == expected
        clock.move(hours=hours_on)
    backups.stop()


def test_a_year_of_backups_thins_with_age():
    kept = [Kept(MONDAY_EVENING - timedelta(days=back), "upgrade", Path()) for back in range(1, 6)]
    for day in range(360):
        kept = [Kept(MONDAY_EVENING + timedelta(days=day), "daily", Path()), *kept]
        kept = [each for each in kept if each not in surplus(kept)]
    assert [f"{each.at:%d %b}" for each in kept if each.reason == "daily"] == [
        *(f"{day} Dec" for day in (30, 29, 28, 27, 26, 25, 24, 20, 13)),
        *("30 Nov", "31 Oct", "30 Sep", "31 Aug", "31 Jul"),
    ]
    assert [each.at.day for each in kept if each.reason == "upgrade"] == [4, 3, 2]


def test_thinning_removes_only_its_own_files(client, settings, clock):
    folder = automatic.folder_of(settings)
    (folder / ".partial-killed").mkdir(parents=True)
    (folder / "my-daily.zip").touch()
    for _ in range(9):
        client.app.state.backups.take_if_due()
        clock.move(days=1)
    assert days(settings) == [13, 12, 11, 10, 9, 8, 7]
    assert len(list(folder.iterdir())) == 8


@pytest.mark.parametrize("fault", ["MB free", "damaged"])
def test_a_failed_backup_is_reported_and_tried_again(client, settings, clock, monkeypatch, fault):
    backups = client.app.state.backups
    with monkeypatch.context() as patch:
        if fault == "MB free":
            usage = shutil.disk_usage(settings.data_dir)._replace(free=2**20)
            patch.setattr(shutil, "disk_usage", lambda _: usage)
        else:
            patch.setattr("app.store.inspection._tables", lambda _: {"stranger"})
        backups.take_if_due()
    backups.take_if_due()
    assert fault in backups.failure
    assert days(settings) == []
    clock.move(hours=1)
    backups.take_if_due()
    assert (backups.failure, days(settings)) == ("", [5])
