"""What the tests of the built-in cards share."""

import re
from decimal import Decimal
from functools import cache

from app.answers.draws import answers, draw, points
from app.decks.library import Library
from app.paths import BUILT_IN_CARDS

DRAWS = 30


@cache
def catalog():
    return Library([BUILT_IN_CARDS]).catalog()


def states(where, value, figure):
    """Assert that a card (by id) or a page (by path) prints `figure`, and that `value` rounds to it."""
    text = (BUILT_IN_CARDS / where).read_text("utf-8") if where.endswith(".md") else catalog().cards[where].text
    printed = re.search(rf"(?<![\d.]){re.escape(figure)}(?!\.?\d)", text)
    assert printed, f"{where} does not state {figure}"
    number = Decimal(figure.replace("−", "-").replace("{,}", "").replace(",", ""))
    half_unit = 10.0 ** number.as_tuple().exponent / 2
    assert abs(float(value) - float(number)) <= half_unit * (1 + 1e-9), f"{where} states {figure}, not {value}"


def draws(card, name):
    """The values and the answers of a problem, over many draws."""
    (recipe,) = [problem.recipe for problem in catalog().cards[card].written_problems if problem.name == name]
    samples = [draw(recipe, seed) for seed in range(1 if recipe.kind == "fixed" else DRAWS)]
    if recipe.kind == "formula":
        samples = [points(recipe, values, seed)[0] for seed, values in enumerate(samples)]
    return [(values, answers(recipe, values)) for values in samples]
