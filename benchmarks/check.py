"""Times `check`, loading, the Cards page and hostile files: python -m benchmarks.check"""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from app.decks.check import check
from app.decks.library import Library
from app.decks.render import Renderer
from app.paths import BUILT_IN_CARDS
from app.settings import Settings
from app.web.application import create_app

BUILT_IN = Library([BUILT_IN_CARDS]).catalog()
HOSTILE = {
    "Dollars": "$ " * 125_000,
    "`\\[`": "\\[" * 125_000,
    "Backticks": "".join("a" + "`" * length for length in range(700)),
    "`[`": "[" * 250_000,
    "Nested lists": "- " * 125_000 + "a",
    "Nested quotes": "> " * 125_000 + "a",
    "3,000 slow formulas": "".join(
        rf"$\def\a{{x^2x^2x^2x^2}}\def\b{{\a\a\a\a\a\a\a\a}}\b\b\b\b\b\b\b\b {{{n}{{N}}}}$ " for n in range(3000)
    ),
    "Problem blocks at their limit": "a\n## Problems\n"
    + "".join(f"### {n}\n```problem\n" + f"answer {'1+' * 230}{n}{{N}}\n" + "```\n" for n in range(50)),
}


def seconds(action: Callable[[], object], runs: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return median(once() for _ in range(runs))


def check_decks(root: Path, copies: int) -> float:
    """The whole command. Each copy has a macro of its own, so that copies share no typeset formula."""
    for copy in range(copies):
        for deck in BUILT_IN.decks:
            folder = root / f"{deck}-{copy}"
            shutil.copytree(BUILT_IN_CARDS / deck, folder)
            for file in folder.rglob("*.md"):
                text = re.sub(r"\A(---\nid: .*)", rf"\1-{copy}", file.read_text("utf-8"))
                if file.name == "deck.md":
                    text = text.replace("---\n", f"---\nmacros:\n  \\copy: {copy}\n", 1)
                file.write_text(text, "utf-8")
    command = [sys.executable, "-c", "from app.cli import main; main()", "check", str(root)]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def many_cards(settings: Settings) -> Iterator[tuple[str, float]]:
    cards = list(BUILT_IN.cards.values())
    settings.own_cards.mkdir(parents=True)
    with TestClient(create_app(settings), base_url="http://127.0.0.1") as client:
        yield "Cards page, built-in cards only", seconds(lambda: client.get("/cards"), 11)
        size = 0
        for number in range(1000):
            text = cards[number % len(cards)].text.replace("id: ", f"id: {number}-", 1)
            size += (settings.own_cards / f"{number}.md").write_bytes(text.encode())
        library = Library([settings.own_cards])
        yield f"Load 1,000 cards of {size / 1000 / 1024:.0f} KB", seconds(library.catalog)
        yield "Rescan them, unchanged", seconds(library.catalog, 21)
        yield "Cards page, with them too", seconds(lambda: client.get("/cards"), 11)


def hostile(root: Path, derivation: str) -> list[float]:
    """Two cards, so that rendering finds nothing that `check` has typeset."""
    root.mkdir()
    for name in "12":
        text = f"# T\n## Statement\nS\n## Derivation\n{derivation.replace('{N}', name)}"
        (root / f"{name}.md").write_text(text, "utf-8")
    library = Library([root])
    loading = seconds(library.catalog) / 2
    catalog = library.catalog()
    checked, shown = catalog.cards.values()
    return [
        loading,
        seconds(lambda: check(catalog, checked)),
        seconds(lambda: (Renderer(catalog).html(shown, shown.steps[0].body), shown.problems)),
    ]


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        print("| Task | Seconds |\n|---|---|")
        for task, taken in many_cards(Settings(scratch / "data")):
            print(f"| {task} | {taken:.3f} |", flush=True)
        for copies in (1, 10):
            taken = check_decks(scratch / f"copies-{copies}", copies)
            print(f"| `check`, {copies * len(BUILT_IN.cards)} cards with their pages | {taken:.1f} |", flush=True)
        print("\n| A hostile file, in seconds | Load | Check | Render |\n|---|---|---|---|")
        for number, (kind, derivation) in enumerate(HOSTILE.items()):
            times = hostile(scratch / str(number), derivation)
            print(f"| {kind} | {' | '.join(f'{taken:.2f}' for taken in times)} |", flush=True)


if __name__ == "__main__":
    main()
