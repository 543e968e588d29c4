"""The real command, in a process of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import pytest

from app.paths import ROOT
from tests.access.support import is_in, join, log_attempt, token

# Root may write anywhere, so the program gives that up once it has loaded its code.
AS_ANOTHER_USER = "import os, uvicorn, app.cli, app.web.application; os.getuid() or os.setuid(65534); "


def command(data_dir, *options, before=""):
    program = f"{before}from app.cli import main; main()"
    return [sys.executable, "-c", program, "serve", "--no-browser", "--port=0", f"--data-dir={data_dir}", *options]


def failure(*arguments, **options):
    result = subprocess.run(command(*arguments, **options), cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


@contextmanager
def serving(*arguments):
    """Yields the process and a client for the address that it prints."""
    with subprocess.Popen(
        command(*arguments), cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            address = re.fullmatch(r"Blankboard is at (http://127\.0\.0\.1:\d+)/\n", process.stdout.readline())[1]
            with httpx2.Client(base_url=address, trust_env=False, timeout=30) as client:
                yield process, client
        finally:
            process.kill()


def stop(process, how=signal.SIGTERM):
    """Returns the rest of what it printed."""
    process.send_signal(how)
    assert process.wait(30) == 0
    return process.stdout.read()


def test_from_loopback_to_a_network_with_clean_stops(settings):
    with serving(settings.data_dir) as (process, client):
        log_attempt(client)
        assert "/welcome" not in stop(process)
    assert not list(settings.data_dir.glob("*-wal"))

    with serving(settings.data_dir, "--host=0.0.0.0") as (process, client):
        link = next(line.strip() for line in process.stdout if "/welcome?key=" in line)
        assert not is_in(client)
        join(client, link, "Olive")
        assert len(client.get("/api/attempts").json()) == 1
        assert client.get(token(client, "feed")).status_code == 200
        assert stop(process, signal.SIGINT) == ""
        cookies = client.cookies

    with serving(settings.data_dir, "--host=0.0.0.0") as (process, client):
        client.cookies = cookies
        assert is_in(client)
        assert "/welcome" not in stop(process)


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert re.search(rf"port {port}: .* Try another --port", failure(tmp_path, f"--port={port}"))


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "Try another --data-dir" in failure(tmp_path / "file" / "data")


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="There are no uids here.")
@pytest.mark.parametrize("mode", [0o555, 0o000], ids=["read-only", "unreadable"])
def test_a_data_folder_of_another_user_stops_the_start_with_the_remedy(mode):
    # The other user could not even see a folder inside `tmp_path`.
    with TemporaryDirectory() as folder:
        Path(folder).chmod(mode)
        assert f"chown -R {os.getuid() or 65534}:" in failure(folder, before=AS_ANOTHER_USER)


def test_a_damaged_database_stops_the_start_in_plain_words(settings):
    settings.database.write_bytes(b"not a database" * 100)
    assert "damaged" in failure(settings.data_dir)
