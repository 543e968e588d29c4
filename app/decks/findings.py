"""The faults that only typesetting a file, following its links and drawing its problems can find."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from app.answers.draws import draw, fill
from app.answers.expression import Unreadable
from app.answers.recipe import RecipeError
from app.decks.markdown import MAX_MARKS, Setting, to_html
from app.decks.model import FIGURES, Card, Problem, Source
from app.decks.outline import FRONT_MATTER
from app.decks.spans import SPAN, Formula, formulas, line_at
from app.decks.typeset import OVER_BUDGET, Budget, Macros, straightened, typeset

if TYPE_CHECKING:
    from app.decks.catalog import Catalog

MAX_FINDINGS = 50
# One draw of a formula problem already tries it at many points.
_DRAWS = {"fixed": 1, "fresh": 20, "formula": 3}
_BLANK = re.compile(r"<<[^<>]+>>")
_STRAY_BAR = r"This row has more cells than its table. Put a bar that is maths between dollar signs, or write \|."
# Obsidian or LaTeX reads these, and here they would be shown as they stand.
_FOREIGN = {
    r"(?s)%%.*?%%": "Text between %% signs is not hidden here. Write a comment as <!-- … -->.",
    r"!\[\[": "Write an image as ![What it shows](<its name.png>), with the file in this deck's folder.",
    r"!\[[^][\n]*+\]\((?!<)[^ ()\n]++ [^\"'()\n]++\)": "Put a file name that has a space between < and >.",
    r"\\begin\{": "This environment is shown as text. Put it between $$ signs.",
}
_WORDS_IN_MATHS = re.compile(r"\\(?:text\w{0,6}|math\w{0,6}|operatorname)\{[^{}]*+\}")
_COMMENT_OR_PER_CENT = re.compile(r"\\% ?[A-Za-z]{3}")
_PROSE = re.compile(r"(?=.*[ ][a-z]{3,},?[ ])[^\\^_=+<>]*[ ]")

Finding = tuple[int, str]  # a line and a message


@dataclass(frozen=True)
class _Inspection:
    """The slow part of a check, which depends on no other file but through the macros."""

    macros: Macros
    findings: list[Finding]
    links: set[str]
    images: set[str]


# The library keeps one Source for as long as its file is unchanged.
_INSPECTED: WeakKeyDictionary[Source, _Inspection] = WeakKeyDictionary()


def is_inspected(catalog: "Catalog", source: Source) -> bool:
    """Whether `check` has already done the slow part."""
    return source in _INSPECTED and _INSPECTED[source].macros == catalog.deck(source).macros


def check(catalog: "Catalog", source: Source) -> list[Finding]:
    if not is_inspected(catalog, source):
        _INSPECTED[source] = _inspect(source, catalog.deck(source).macros)
    inspection = _INSPECTED[source]
    findings = set(inspection.findings)
    for words, message in islice(_dead_ends(catalog, source, inspection), MAX_FINDINGS):
        findings.add((line_at(source.text, max(source.text.find(words), 0)), message))
    return sorted(findings)[:MAX_FINDINGS]


def _inspect(source: Source, macros: Macros) -> _Inspection:
    budget = Budget()
    front = FRONT_MATTER.match(source.text)
    body = "\n" * front[0].count("\n") + source.text[front.end() :] if front else source.text
    links: set[str] = set()
    images: set[str] = set()
    setting = Setting(lambda _: "", links.add, images.add)
    to_html(body, setting)
    findings = [(line_at(body, at), error) for at, error in islice(_formulas(body, macros, budget), MAX_FINDINGS)]
    findings += [(line_at(body, at), message) for at, message in islice(_foreign_syntax(body), MAX_FINDINGS)]
    findings += [(line_at(body, max(body.find(row), 0)), _STRAY_BAR) for row in setting.overfull_rows[:MAX_FINDINGS]]
    if setting.marks > MAX_MARKS:
        findings.append((1, f"This file is over the limit of {MAX_MARKS:,} pieces of Markdown. Split it."))
    for problem in source.written_problems if isinstance(source, Card) else ():
        if not budget.is_spent:
            findings += _problem(problem, macros, budget)
    if budget.is_spent:
        findings.append((1, OVER_BUDGET))
    return _Inspection(macros, findings, links, images)


def _foreign_syntax(text: str) -> Iterator[tuple[int, str]]:
    # The start of a stray \begin reads as an escape, and has to stay in sight.
    prose = SPAN.sub(lambda span: span[0] if span[0] == r"\b" else "x" * len(span[0]), text)
    for pattern, message in _FOREIGN.items():
        yield from ((found.start(), message) for found in re.finditer(pattern, prose))


def _formulas(text: str, macros: Macros, budget: Budget) -> Iterator[tuple[int, str]]:
    """The offset and the error of each bad formula. One with a blank to fill is checked with its problem."""
    for formula in formulas(text):
        if budget.is_spent:
            return
        if _BLANK.search(formula.tex):
            continue
        if error := typeset(formula.tex, formula.display, macros, budget).error or _doubt(formula):
            yield formula.offset, error


def _doubt(formula: Formula) -> str:
    """What may be wrong with a formula that typesets, yet not as its author meant."""
    if _COMMENT_OR_PER_CENT.search(straightened(_WORDS_IN_MATHS.sub("x", formula.tex).replace(r"\%", "x"))):
        return r"This % could be a percentage or a comment. Write \%, or give the comment a line of its own."
    if formula.source.endswith(" $") and _PROSE.fullmatch(formula.tex):
        return rf"“{formula.tex.strip()[:40]}” is read as maths. Put no space inside $…$, and write \$ for a price."
    return ""


def _dead_ends(catalog: "Catalog", source: Source, inspection: _Inspection) -> Iterator[tuple[str, str]]:
    """The words to look for, and the message, for each link, image or id that leads nowhere."""
    for target in sorted(inspection.links):
        if not target.startswith("#") and not catalog.linked(source, target):
            yield f"({target}", f"The link “{target}” leads to no card or page."
    for target in sorted(inspection.images):
        if target.startswith("figure:"):
            yield f"({target}", f"A figure stands alone in its paragraph, and is one of: {', '.join(FIGURES)}."
        elif not catalog.image(source, target):
            yield f"({target}", f"There is no image “{target}” in this deck's folder."
    if isinstance(source, Card):
        for id in sorted({*source.background, *(id for question in source.questions for id in question.also)}):
            if id not in catalog.cards and id != source.id:
                yield id, f"No card has the id “{id}”."


def _problem(problem: Problem, macros: Macros, budget: Budget) -> Iterator[Finding]:
    try:
        recipe = problem.recipe
        said = [text for box in recipe.boxes for text in (box.label, *(slip.message for slip in box.slips))]
        text = "\n\n".join([problem.text, problem.solution, *said])
        seeds = range(_DRAWS[recipe.kind] if recipe.draw_rules else 1)
        filled = [fill(text, recipe, draw(recipe, seed)) for seed in seeds if not seed or not budget.is_spent]
    except RecipeError as error:
        yield problem.line + error.line, str(error)
    except Unreadable as error:
        yield problem.line, f"“{problem.name}”: {error}"
    else:
        # The others were checked where they stand in the file.
        written = {formula.tex for formula in formulas(f"{problem.text}\n\n{problem.solution}")}
        fresh = "\n\n".join(formula.source for formula in formulas(filled[0]) if formula.tex not in written)
        for _, message in _formulas(fresh, macros, budget):
            yield problem.line, f"“{problem.name}”: {message}"
