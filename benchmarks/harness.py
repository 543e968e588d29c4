"""What the benchmarks share: a browser, and Markdown tables."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright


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
