"""Fresh numbers for a recipe, and the text that shows them."""

import re
from random import Random

from app.answers.arithmetic import show
from app.answers.errors import RecipeError, Unreadable
from app.answers.expression import parse
from app.answers.rules import Recipe, Values, apply_rules, at_line

POINTS = 60
"""Enough to land in each piece of a piecewise formula, such as the soft threshold."""

_TRIES = 2000
_POINT_TRIES = 200
_PLACEHOLDER = re.compile(r"(?P<script>\^|(?<=[\w}])_)?<<(?P<expression>[^<>]+)>>")


def draw(recipe: Recipe, seed: int) -> dict[str, float]:
    """The drawn and `let` values of one sound problem. Raises RecipeError if none turns up."""
    random = Random(seed)
    faults = []
    budget = 1 if recipe.kind == "fixed" else _TRIES
    while budget > 0:
        try:
            budget -= 1
            values = apply_rules(recipe.draw_rules, {}, random)
            budget -= POINTS if recipe.kind == "formula" else 0
            _check(recipe, values)
            return values
        except RecipeError as fault:
            faults.append(fault)
    # A requirement that only sometimes fails must not hide a later line that always does.
    raise max(faults, key=lambda fault: fault.line)


def answers(recipe: Recipe, values: Values) -> list[float]:
    """The key of each box. For a formula problem, `values` is one of its points."""
    return [box.keys([values])[0] for box in recipe.boxes]


def points(recipe: Recipe, values: Values, seed: int) -> list[dict[str, float]]:
    """The values, each time with the letters at another point where every key is defined. Raises RecipeError."""
    if recipe.kind != "formula":
        return [dict(values)]
    random = Random(seed)
    return [_point(recipe, values, random) for _ in range(POINTS)]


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


def _check(recipe: Recipe, values: Values) -> None:
    where = marking_points(recipe, values)
    for box in recipe.boxes:
        box.check(where)
        for slip in box.slips:
            with at_line(slip.line):
                fill(slip.message, recipe, values)


def _point(recipe: Recipe, values: Values, random: Random) -> dict[str, float]:
    for _ in range(_POINT_TRIES):
        try:
            point = apply_rules(recipe.point_rules, values, random)
            answers(recipe, point)
            return point
        except RecipeError as fault:
            last = fault
    raise last
