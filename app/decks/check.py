"""The faults that only typesetting a file, following its links and drawing its problems can find."""

from collections.abc import Iterator

from app.answers.draws import draw, fill
from app.answers.expression import Unreadable
from app.answers.recipe import RecipeError
from app.decks.catalog import Catalog
from app.decks.markdown import Setting, to_html
from app.decks.model import FIGURES, Card, Problem, Source
from app.decks.spans import formulas, line_at
from app.decks.typeset import Macros, typeset

_DRAWS = 20

Finding = tuple[int, str]  # a line and a message


def check(catalog: Catalog, source: Source) -> list[Finding]:
    macros = catalog.deck(source).macros
    findings = [*_formulas(source.text, macros), *_links(catalog, source)]
    if isinstance(source, Card):
        findings += _references(catalog, source)
        findings += [finding for problem in source.written_problems for finding in _problem(problem, macros)]
    return sorted(set(findings))


def _formulas(text: str, macros: Macros) -> Iterator[Finding]:
    for formula in formulas(text):
        # A formula with a blank to fill is checked with its problem.
        if "<<" not in formula.tex and (error := typeset(formula.tex, formula.display, macros).error):
            yield line_at(text, formula.offset), error


def _line_of(source: Source, words: str) -> int:
    return line_at(source.text, max(source.text.find(words), 0))


def _links(catalog: Catalog, source: Source) -> list[Finding]:
    findings: list[Finding] = []

    def link(target: str) -> None:
        if not target.startswith("#") and not catalog.linked(source, target):
            findings.append((_line_of(source, f"({target}"), f"The link “{target}” leads to no card or page."))

    def image(target: str) -> None:
        if target.startswith("figure:"):
            message = f"A figure stands alone in its paragraph, and is one of: {', '.join(FIGURES)}."
        else:
            message = f"There is no image “{target}” in this deck's folder."
        if not catalog.image(source, target):
            findings.append((_line_of(source, f"({target}"), message))

    to_html(source.text, Setting(lambda _: "", link, image))
    return findings


def _references(catalog: Catalog, card: Card) -> Iterator[Finding]:
    for id in {*card.background, *(id for question in card.questions for id in question.also)}:
        if id not in catalog.cards and id != card.id:
            yield _line_of(card, id), f"No card has the id “{id}”."


def _problem(problem: Problem, macros: Macros) -> Iterator[Finding]:
    try:
        recipe = problem.recipe
        text = "\n\n".join([problem.text, problem.solution, *recipe.texts])
        filled = [fill(text, recipe, draw(recipe, seed)) for seed in range(1 if recipe.kind == "fixed" else _DRAWS)]
    except RecipeError as error:
        yield problem.line + error.line, str(error)
    except Unreadable as error:
        yield problem.line, f"In a <<…>> of “{problem.name}”: {error}"
    else:
        for _, error_text in _formulas(filled[0], macros):
            yield problem.line, f"In “{problem.name}”: {error_text}"
