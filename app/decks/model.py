"""What a deck holds. Text fields are Markdown, and empty where the file has no such section."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal

from app.answers.recipe import Recipe, RecipeError, read_recipe
from app.decks.symbols import Glossary
from app.protocol.rules import LIMIT_SECONDS, Loop

Move = Literal["S", "E", "A", "T"]
MOVES: dict[Move, str] = {"S": "SVD", "E": "Expectation", "A": "Add and subtract", "T": "Trace trick"}
LEVELS = {1: "Recall", 2: "Derive", 3: "Apply", 4: "Research"}
FIGURES = (
    "least-squares",
    "training-curves",
    "coefficient-paths",
    "polynomial-fit",
    "bias-variance",
    "filters",
    "double-descent",
    "importance-weights",
)
LOOSE_DECK = "own"  # holds the files that lie directly in a cards folder, and its pages/


@dataclass(frozen=True)
class Fault:
    file: Path
    line: int
    message: str
    is_error: bool = True

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


@dataclass(frozen=True, eq=False)
class Source:
    """A Markdown file. Its `path` is relative to the cards folder that holds it."""

    path: PurePosixPath
    text: str = field(repr=False)

    @property
    def deck(self) -> str:
        return deck_of(self.path)


def deck_of(path: PurePosixPath) -> str:
    return path.parts[0] if len(path.parts) > 1 and path.parts[0] != "pages" else LOOSE_DECK


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    body: str
    moves: tuple[Move, ...] = ()
    symbols: Glossary = ()


@dataclass(frozen=True, slots=True)
class Asked:
    question: str
    points: tuple[str, ...]
    steps: tuple[int, ...]  # indexes of the steps that the question calls for


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    name: str
    text: str
    points: tuple[str, ...]
    level: int
    tag: str
    also: tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    id: str
    name: str
    text: str
    solution: str
    block: str
    line: int  # of the block's first line

    @cached_property
    def recipe(self) -> Recipe:
        return read_recipe(self.block)


@dataclass(frozen=True, eq=False)
class Card(Source):
    id: str
    number: int | None
    title: str
    stars: int
    loop: Loop | None
    moves: tuple[Move, ...] | None  # None when the card does not say; () when no move does the work
    background: tuple[str, ...]
    statement: str
    steps: tuple[Step, ...]
    check: str
    key_move: str
    slip: str
    asked: Asked | None
    notes: str
    mastery: str
    symbols: Glossary
    extras: tuple[tuple[str, str], ...]  # the heading and text of each unknown section
    written_problems: tuple[Problem, ...]
    questions: tuple[Question, ...]

    @property
    def limit_seconds(self) -> int:
        return LIMIT_SECONDS[self.stars]

    @cached_property
    def problems(self) -> dict[str, Problem]:
        """The problems that can be read, fixed ones first. `check` reports the others."""
        readable = []
        for problem in self.written_problems:
            with suppress(RecipeError):
                readable.append((problem.recipe.kind != "fixed", problem))
        return {problem.id: problem for _, problem in sorted(readable, key=lambda pair: pair[0])}

    @property
    def asks_a_number(self) -> bool:
        return any(problem.recipe.kind != "formula" for problem in self.problems.values())

    @cached_property
    def search_text(self) -> str:
        return f"{self.id} {self.title} {self.text.partition(self.title)[2]}".casefold()


@dataclass(frozen=True, slots=True)
class Block:
    """One entry of a formula sheet."""

    id: str
    name: str
    body: str
    symbols: Glossary


@dataclass(frozen=True, slots=True)
class Part:
    """A `##` section of a page."""

    title: str
    body: str
    moves: tuple[Move, ...]
    blocks: tuple[Block, ...]


@dataclass(frozen=True, eq=False)
class Page(Source):
    number: int | None
    title: str
    kind: Literal["lesson", "toolkit", "sheet"] | None
    lead: str
    parts: tuple[Part, ...]

    @property
    def name(self) -> str:
        return self.path.stem


@dataclass(frozen=True, eq=False)
class Deck(Source):
    """A deck's `deck.md`, or the defaults where it has none."""

    title: str
    introduction: str = ""
    enabled: bool = True
    macros: tuple[tuple[str, str], ...] = ()
    palette: tuple[str, ...] = ()
    symbols: Glossary = ()

    @property
    def id(self) -> str:
        return self.deck
