"""What the benchmarks share: the real command on a loopback port, a browser, and Markdown tables."""

import http.client
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

COMMAND = Path(sys.executable).with_name("blankboard")


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[bytes]
    port: int
    seconds_to_first_page: float

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) / 1024


@contextmanager
def serving(data_dir: Path) -> Iterator[Running]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.perf_counter()
    arguments = ["serve", "--port", str(port), "--data-dir", str(data_dir), "--no-browser"]
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.DEVNULL) as process:
        try:
            while not _answers(port):
                if process.poll() is not None or time.perf_counter() > began + 60:
                    raise RuntimeError("The server did not start.")
                time.sleep(0.01)
            yield Running(process, port, time.perf_counter() - began)
        finally:
            process.terminate()


def _answers(port: int) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("GET", "/")
        return bool(connection.getresponse().status)
    except ConnectionError:
        return False
    finally:
        connection.close()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])


def p95(samples: Sequence[float]) -> float:
    return sorted(samples)[min(int(len(samples) * 0.95), len(samples) - 1)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)
