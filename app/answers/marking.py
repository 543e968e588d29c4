"""Marks what a learner typed against a problem's keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from app.answers.arithmetic import same, show
from app.answers.draws import fill, marking_points
from app.answers.errors import NotReal, Unreadable
from app.answers.expression import Expression, parse
from app.answers.rules import Box, Recipe, Values

_LONGEST_SHOWN = 20


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["right", "wrong", "unreadable"]
    message: str = ""  # plain text: why it is unreadable, or which of several boxes are wrong
    slip: str = ""  # Markdown: what the card says to this wrong answer
    readings: tuple[str, ...] = ()  # TeX for each box; empty where it could not be read
    boxes: tuple[int, ...] = ()  # the indexes of the wrong boxes


def mark(recipe: Recipe, values: Values, typed: Sequence[str]) -> Verdict:
    """Marks one string for each box. If any is unreadable, the verdict says nothing of the others.

    Raises RecipeError if the values are not a draw of this recipe.
    """
    if len(typed) != len(recipe.boxes):
        return Verdict("unreadable", "Type one answer in each box.", readings=("",) * len(recipe.boxes))
    where = marking_points(recipe, values)
    several = len(typed) > 1
    readings, faults, wrong, slips = [""] * len(typed), [], [], []
    for index, (box, text) in enumerate(zip(recipe.boxes, typed, strict=True)):
        try:
            expression = parse(text, recipe.letters)
            readings[index] = _reading(expression)
            given = _given(expression, where)
        except Unreadable as error:
            faults.append(f"Box {index + 1}: {error}" if several else str(error))
            continue
        if given is None or not box.tolerance.accepts(given, box.keys(where)):
            wrong.append(index)
            slips += [slip for slip in box.slips if given and box.tolerance.accepts(given, slip.values(where))]
    if faults:
        return Verdict("unreadable", faults[0], readings=tuple(readings))
    if wrong:
        slip = fill(slips[0].message, recipe, values) if slips else ""
        return Verdict("wrong", _which_are_wrong(wrong) if several else "", slip, tuple(readings), tuple(wrong))
    return Verdict("right", readings=tuple(readings))


def reading(recipe: Recipe, text: str) -> str:
    """TeX for the live preview of one box. Raises Unreadable."""
    return _reading(parse(text, recipe.letters))


def solution_tex(recipe: Recipe, values: Values) -> list[str]:
    """TeX of each right answer: a number, or a formula with the drawn numbers written in."""
    numbers = {name: _as_expression(values[name]) for name in recipe.names if name in values}
    return [
        box.key.substitute(numbers).tex() if box.key.names & set(recipe.letters) else _passing_number(box, values)
        for box in recipe.boxes
    ]


def _reading(expression: Expression) -> str:
    tex = expression.tex()
    if expression.names:
        return tex
    value = expression.evaluate({})
    unsigned = expression.parts[0] if expression.kind == "negative" else expression
    if unsigned.kind == "number":
        return tex
    shown = show(value)
    return f"{tex} = {shown if len(shown) <= _LONGEST_SHOWN else parse(f'{value:.3e}').tex()}"


def _given(expression: Expression, where: Sequence[Values]) -> list[float] | None:
    """Its value at each point, or None for a formula that lacks one somewhere, which makes it wrong."""
    given, faults = [], []
    for point in where:
        try:
            given.append(expression.evaluate(point))
        except Unreadable as fault:
            faults.append(fault)
    # d/0 is a typing fault, while sqrt(-d) is a formula for the wrong domain.
    if not given and not isinstance(faults[0], NotReal):
        raise faults[0]
    return None if faults else given


def _which_are_wrong(indexes: list[int]) -> str:
    *others, last = (str(index + 1) for index in indexes)
    return f"Boxes {', '.join(others)} and {last} are wrong." if others else f"Box {last} is wrong."


def _passing_number(box: Box, values: Values) -> str:
    """The key, with enough digits that typing it back would be right."""
    keys = box.keys([values])
    for digits in range(4, 9):
        if box.tolerance.accepts([float(shown := show(keys[0], digits))], keys):
            return shown
    return _as_expression(keys[0]).tex()


def _as_expression(value: float) -> Expression:
    """The value without rounding: 0.25 as it stands, but a third as a fraction."""
    if same(float(show(value)), value):
        return parse(show(value))
    fraction = Fraction(value).limit_denominator(10_000)
    return parse(str(fraction) if same(float(fraction), value) else repr(value))
