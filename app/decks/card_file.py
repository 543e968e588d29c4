"""Reads a card from its Markdown. docs/cards.md describes the format."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from app.decks.fields import AskedFields, CardFields, QuestionFields, take_fields
from app.decks.model import MOVES, Asked, Card, Move, Problem, Question, Step
from app.decks.outline import NUMBERED, FormatError, Section, list_items, read_document
from app.decks.spans import SPAN, formula_in, line_at
from app.decks.symbols import read_glossary

MAX_STEPS = 100
MAX_PROBLEMS = 50
MAX_RECIPE_CHARS = 24_000  # all of a card's blocks are parsed before an attempt can start
_NAME_LENGTH = 60
_MOVE_SUFFIX = re.compile(r"\s\(([SEAT](?:, ?[SEAT])*)\)$")
_RECIPE = re.compile(r"^(`{3,}+|~{3,}+)[ \t]*problem[ \t]*\n(.*?)^\1", re.MULTILINE | re.DOTALL | re.IGNORECASE)


def read_card(path: PurePosixPath, text: str) -> Card:
    """Raises FormatError."""
    fields, root = read_document(text, CardFields)
    statement, derivation = _required(root, "Statement"), _required(root, "Derivation")
    if figure := re.search(r"\][(:]\s*+<?figure:", statement.text):
        line = statement.line + line_at(statement.text, figure.start())
        raise FormatError(line, "A live figure gives the answer away, so it cannot be in the Statement.")
    steps = _steps(derivation)
    return Card(
        path=path,
        text=text,
        id=fields.id or path.stem,
        number=fields.number,
        title=root.title,
        stars=fields.stars,
        loop=fields.loop,
        moves=fields.moves,
        background=fields.background,
        statement=statement.text,
        steps=steps,
        check=root.take_text("check", "workedcheck"),
        key_move=root.take_text("keymove"),
        slip=root.take_text("commonslip"),
        asked=_asked(root.take("howitsasked", "howitisasked"), len(steps)),
        notes=root.take_text("note"),
        mastery=root.take_text("mastery"),
        symbols=read_glossary(root.take("symbol")),
        written_problems=_problems(_entries(root.take("problem")), text),
        questions=_questions(_entries(root.take("question"))),
        # Last, because it keeps whatever the lines above did not take.
        extras=_extras(root),
    )


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.casefold())) or "untitled"


def split_moves(heading: str) -> tuple[str, tuple[Move, ...]]:
    """A heading without its closing “(A, E)”, and those letters."""
    suffix = _MOVE_SUFFIX.search(heading)
    if not suffix:
        return heading, ()
    return heading[: suffix.start()].rstrip(), tuple(move for move in MOVES if move in suffix[1])


def require_distinct(ids: Sequence[str], sections: Sequence[Section]) -> None:
    first: dict[str, Section] = {}
    for id, section in zip(ids, sections, strict=True):
        if first.setdefault(id, section) is not section:
            raise FormatError(section.line, f"Line {first[id].line} has the same name. Give each its own.")


def _required(root: Section, name: str) -> Section:
    section = root.take(name.lower())
    if section is None:
        raise FormatError(root.line, f"This is not a card: it has no “## {name}” section.")
    if not section.text:
        raise FormatError(section.line, f"The {name} is empty.")
    return section


def _steps(derivation: Section) -> tuple[Step, ...]:
    level = min((child.level for child in derivation.children), default=3)
    headed = [child for child in derivation.children if child.level == level]
    # A lone deeper heading, or any under a numbered list, is a remark and not a step.
    if level > 3 and (len(headed) == 1 or list_items(derivation.lead, NUMBERED)[1]):
        level, headed = 3, []
    before = replace(derivation, children=[child for child in derivation.children if child.level > level]).text
    lead, items = (before, []) if headed else list_items(before, NUMBERED)
    count = len(headed or items)
    if count > MAX_STEPS:
        raise FormatError(derivation.line, f"The Derivation has {count} steps, over the limit of {MAX_STEPS}.")
    if not count:
        return (Step("The derivation", lead),)
    first, *rest = [*map(_headed_step, headed), *(_listed_step(*item) for item in enumerate(items, 1))]
    # History knows a step by its name, so a repeated name is numbered.
    steps: dict[str, Step] = {}
    for step in (replace(first, body=f"{lead}\n\n{first.body}".strip()), *rest):
        name, use = step.name, 1
        while name in steps:
            use += 1
            name = f"{step.name} ({use})"
        steps[name] = replace(step, name=name)
    return tuple(steps.values())


def _headed_step(section: Section) -> Step:
    name, moves = split_moves(section.title)
    symbols = read_glossary(section.take("symbol"))
    return Step(name or "Unnamed step", section.text, moves, symbols)


def _listed_step(number: int, item: str) -> Step:
    """A list item is named by its bold opening, or else by its first words."""
    if bold := re.match(r"\*\*(.+?)\*\*[.:]?", item):
        name, moves = split_moves(bold[1].rstrip(".:"))
        return Step(name, item[bold.end() :].strip(), moves)
    opening = re.split(r"[.:]\s|\n", item[: 4 * _NAME_LENGTH], maxsplit=1)[0]
    name = textwrap.shorten(opening.rstrip(".:"), _NAME_LENGTH, placeholder="")
    for span in SPAN.finditer(item):
        formula = formula_in(span)
        if span.start() < len(name) and (span.end() > len(name) or (formula and formula.display)):
            name = name[: span.start()]
    return Step(name.rstrip(" ,:") or f"Step {number}", item)


def _asked(section: Section | None, step_count: int) -> Asked | None:
    if section is None or not section.text:
        return None
    called_for: set[int] = set()
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", take_fields(section, AskedFields).steps):
        if not 1 <= int(first) <= int(last or first) <= step_count:
            raise FormatError(section.line + 1, f"“steps” must lie between 1 and {step_count}.")
        called_for.update(range(int(first) - 1, int(last or first)))
    points = _points(section)
    return Asked(section.text, points, tuple(sorted(called_for or range(step_count))))


def _points(section: Section) -> tuple[str, ...]:
    lead, items = list_items(section.take_text("stronganswer"))
    return tuple(filter(None, [lead, *items]))


def _entries(section: Section | None) -> list[Section]:
    if section is None:
        return []
    if section.lead:
        raise FormatError(section.line, f"Give each entry under “{section.title}” its own ### heading.")
    require_distinct([slug(entry.title) for entry in section.children], section.children)
    return section.children


def _questions(sections: list[Section]) -> tuple[Question, ...]:
    questions = []
    for section in sections:
        fields = take_fields(section, QuestionFields)
        points = _points(section)
        if not points:
            raise FormatError(section.line, "This question has no “#### Strong answer”.")
        id, text = fields.id or slug(section.title), section.text or section.title
        questions.append(Question(id, section.title, text, points, fields.level, fields.tag, fields.also))
    require_distinct([question.id for question in questions], sections)
    return tuple(questions)


def _problems(sections: list[Section], file_text: str) -> tuple[Problem, ...]:
    if len(sections) > MAX_PROBLEMS:
        raise FormatError(sections[MAX_PROBLEMS].line, f"This card is over the limit of {MAX_PROBLEMS} problems.")
    problems = tuple(_problem(section, file_text) for section in sections)
    if sum(len(problem.block) for problem in problems) > MAX_RECIPE_CHARS:
        message = f"The problem blocks are over the limit of {MAX_RECIPE_CHARS:,} characters in all."
        raise FormatError(problems[-1].line, message)
    return problems


def _problem(section: Section, file_text: str) -> Problem:
    solution = section.take_text("solution")
    text = section.text
    block = _RECIPE.search(text)
    if not block:
        raise FormatError(section.line, "This problem has no ```problem block.")
    if _RECIPE.search(text, block.end()):
        raise FormatError(section.line, "This problem has two ```problem blocks. Give each its own ### heading.")
    line = section.line + file_text.count("\n", section.offset, max(file_text.find(block[0], section.offset), 0)) + 1
    question = (text[: block.start()] + text[block.end() :]).strip()
    return Problem(slug(section.title), section.title, question, solution, block[2], line)


def _extras(root: Section) -> tuple[tuple[str, str], ...]:
    sections = [("About this card", root.lead)] if root.lead else []
    return (*sections, *((section.title, section.text) for section in root.children))
