"""The faults that only typesetting a file, following its links and drawing its problems can find."""

from collections.abc import Iterator
from pathlib import Path

from app.answers.draws import draw, fill
from app.answers.expression import Unreadable
from app.answers.recipe import RecipeError
from app.decks.catalog import Catalog
from app.decks.library import Folder, Library
from app.decks.markdown import Setting, to_html
from app.decks.model import FIGURES, Card, Fault, Problem, Source
from app.decks.spans import formulas, line_at
from app.decks.typeset import Macros, typeset
from app.paths import BUILT_IN_CARDS

_DRAWS = 20

Finding = tuple[int, str]  # a line and a message


def check_path(path: Path | None, own_cards: Path) -> tuple[list[Fault], int]:
    """Every fault in the files under `path`, or in all that the app reads, and how many cards were checked."""

    def is_wanted(file: Path) -> bool:
        return path is None or file.is_relative_to(path)

    known = [BUILT_IN_CARDS, own_cards]
    is_known = path is None or any(path.is_relative_to(root) for root in known)
    catalog = Library(known if path is None or is_known else _with_built_in_decks(path)).catalog()
    sources = [source for source in catalog.sources.values() if is_wanted(catalog.files[source.path])]
    faults = [fault for fault in catalog.faults if is_wanted(fault.file)]
    faults += [Fault(catalog.files[source.path], *finding) for source in sources for finding in check(catalog, source)]
    return faults, sum(isinstance(source, Card) for source in sources)


def _with_built_in_decks(path: Path) -> list[Folder]:
    """Read `path` as if it were in the data directory. A copy of a built-in deck stands in for that deck."""
    deck = path if path.is_dir() else path.parent
    deck = deck.parent if deck.name == "pages" else deck
    if path.is_dir() and not any(deck.glob("*.md")):
        folder, names = Folder(path), {child.name for child in path.iterdir()}
    else:
        # A lone file may lie in a home folder, so only its near neighbours are read.
        folder, names = Folder(deck.parent, deck.name, 20 if path.is_dir() else 1), {deck.name}
    return [*(Folder(BUILT_IN_CARDS, each.name) for each in BUILT_IN_CARDS.iterdir() if each.name not in names), folder]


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
        said = [text for box in recipe.boxes for text in (box.label, *(slip.message for slip in box.slips))]
        text = "\n\n".join([problem.text, problem.solution, *said])
        filled = [fill(text, recipe, draw(recipe, seed)) for seed in range(1 if recipe.kind == "fixed" else _DRAWS)]
    except RecipeError as error:
        yield problem.line + error.line, str(error)
    except Unreadable as error:
        yield problem.line, f"In a <<…>> of “{problem.name}”: {error}"
    else:
        for _, error_text in _formulas(filled[0], macros):
            yield problem.line, f"In “{problem.name}”: {error_text}"
