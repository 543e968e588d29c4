"""Fresh numbers for a recipe, and the text that shows them."""

import re
from collections.abc import Callable
from random import Random

from app.answers.arithmetic import show
from app.answers.errors import RecipeError, Unreadable
from app.answers.expression import parse
from app.answers.rules import Recipe, Values, apply_rules, at_line

POINTS = 60
"""Enough to land in each piece of a piecewise formula, such as the soft threshold."""

_TRIES = 2000
_FORMULA_TRIES = 50  # each one evaluates every point
_PLACEHOLDER = re.compile(r"(?P<script>\^|(?<=[\w}])_)?<<(?P<expression>[^<>]+)>>")


def draw(recipe: Recipe, seed: int) -> dict[str, float]:
    """The drawn and `let` values of one sound problem. Raises RecipeError if none turns up."""
    random = Random(seed)

    def drawn() -> dict[str, float]:
        return apply_rules(recipe.draw_rules, {}, random)

    def sound() -> dict[str, float]:
        values = _retry(drawn, _TRIES) if recipe.kind == "formula" else drawn()
        where = marking_points(recipe, values)
        for box in recipe.boxes:
            box.check(where)
            for slip in box.slips:
                with at_line(slip.line):
                    fill(slip.message, recipe, values)
        return values

    if recipe.kind == "fixed" or not recipe.draw_rules:
        return sound()
    if recipe.kind == "fresh":
        return _retry(sound, _TRIES)
    _retry(drawn, _TRIES)  # reports a hopeless requirement once, not once for each try
    return _retry(sound, _FORMULA_TRIES)


def answers(recipe: Recipe, values: Values) -> list[float]:
    """The key of each box. For a formula problem, `values` is one of its points."""
    return [box.keys([values])[0] for box in recipe.boxes]


def points(recipe: Recipe, values: Values, seed: int) -> list[dict[str, float]]:
    """The values, each time with the letters at another point where every key is defined. Raises RecipeError."""
    if recipe.kind != "formula":
        return [dict(values)]
    random = Random(seed)

    def point() -> dict[str, float]:
        found = apply_rules(recipe.point_rules, values, random)
        answers(recipe, found)
        return found

    return [_retry(point, _TRIES // 10) for _ in range(POINTS)]


def marking_points(recipe: Recipe, values: Values) -> list[dict[str, float]]:
    """The same points every time, so that an answer always gets the same verdict."""
    return points(recipe, values, seed=0)


def fill(text: str, recipe: Recipe, values: Values) -> str:
    """The text with each <<expression>> replaced by its value. Raises Unreadable."""

    def filled(match: re.Match[str]) -> str:
        try:
            expression = parse(match["expression"], (*recipe.names, *recipe.letters))
            value = expression.evaluate(values)
        except Unreadable as error:
            raise Unreadable(f"In <<{match['expression'][:40]}>>: {error}") from None
        shown = f"({show(value)})" if value < 0 and expression.kind == "group" else show(value)
        # TeX would raise only the first digit of x^10.
        return f"{match['script']}{{{shown}}}" if match["script"] else shown

    return _PLACEHOLDER.sub(filled, text)


def _retry(attempt: Callable[[], dict[str, float]], tries: int) -> dict[str, float]:
    """The first success. Failing that, raises the fault that was met furthest down the block."""
    faults: list[RecipeError] = []
    for _ in range(tries):
        try:
            return attempt()
        except RecipeError as fault:
            faults.append(fault.with_traceback(None))
    raise max(faults, key=lambda fault: fault.line)
