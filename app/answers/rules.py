"""What a recipe is made of, and what each part does with the values drawn so far."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from random import Random
from statistics import median
from typing import Literal

from app.answers.arithmetic import DUST, same
from app.answers.errors import RecipeError, Unreadable
from app.answers.tree import Expression

Values = Mapping[str, float]

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Reports an author's unreadable expression as a fault of that line."""
    try:
        yield
    except Unreadable as error:
        raise RecipeError(str(error), line) from None


@dataclass(frozen=True)
class Choice:
    """`draw` from a list, or `let`, which is a list of one."""

    line: int
    name: str
    options: tuple[Expression, ...]

    def apply(self, values: dict[str, float], random: Random) -> None:
        values[self.name] = random.choice(self.options).evaluate(values)


@dataclass(frozen=True)
class Range:
    """`draw` or `vary` from a range. With no step, it takes any real number in the range."""

    line: int
    name: str
    low: Expression
    high: Expression
    step: Expression | None

    def apply(self, values: dict[str, float], random: Random) -> None:
        low, high = _fraction(self.low.evaluate(values)), _fraction(self.high.evaluate(values))
        if high < low or (high == low and self.step is None):
            raise Unreadable("This range is empty. Put the smaller end first.")
        if self.step is None:
            share = random.random()
            values[self.name] = float(low) * (1 - share) + float(high) * share  # high − low could overflow
        elif (step := _fraction(self.step.evaluate(values))) > 0:
            values[self.name] = float(low + step * random.randint(0, (high - low) // step))
        else:
            raise Unreadable("The step after “by” must be above 0.")


@lru_cache
def _fraction(value: float) -> Fraction:
    """Fractions keep 0.1 + 2 × 0.1 at 0.3, and the last value of a range inside it."""
    simple = Fraction(value).limit_denominator(10**9)
    return simple if same(float(simple), value) else Fraction(value)


@dataclass(frozen=True)
class Requirement:
    line: int
    sides: tuple[Expression, ...]
    comparisons: tuple[str, ...]

    def apply(self, values: dict[str, float], random: Random) -> None:
        pairs = pairwise(side.evaluate(values) for side in self.sides)
        for comparison, (left, right) in zip(self.comparisons, pairs, strict=True):
            if not COMPARISONS[comparison](left, left if same(left, right) else right):
                raise Unreadable("This requirement does not hold. Loosen it, or widen the ranges.")


Rule = Choice | Range | Requirement


def apply_rules(rules: Sequence[Rule], values: Values, random: Random) -> dict[str, float]:
    """One try at extending the values. Raises RecipeError at the rule that fails."""
    result = dict(values)
    for rule in rules:
        with at_line(rule.line):
            rule.apply(result, random)
    return result


@dataclass(frozen=True)
class Tolerance:
    relative: float = 0
    absolute: float = 0

    def accepts(self, given: Sequence[float], keys: Sequence[float]) -> bool:
        """Whether each value is near enough to its key. A number has one key, and a formula one for each point."""
        # Where a formula passes near 0, its dust is still that of its usual size.
        usual = median(map(abs, keys))
        return all(
            abs(value - key) <= self.absolute + self.relative * abs(key) + DUST * (max(abs(key), usual) or 1)
            for value, key in zip(given, keys, strict=True)
        )


@dataclass(frozen=True)
class Slip:
    line: int
    value: Expression
    message: str  # Markdown, with its <<...>> not yet filled

    def values(self, points: Sequence[Values]) -> list[float]:
        with at_line(self.line):
            return [self.value.evaluate(point) for point in points]


@dataclass(frozen=True)
class Box:
    line: int
    label: str  # Markdown; may be empty
    key: Expression
    tolerance: Tolerance
    slips: tuple[Slip, ...] = ()

    def keys(self, points: Sequence[Values]) -> list[float]:
        with at_line(self.line):
            return [self.key.evaluate(point) for point in points]

    def check(self, points: Sequence[Values]) -> None:
        """Raises RecipeError unless the key and the slips have values, and every slip is wrong."""
        keys = self.keys(points)
        for slip in self.slips:
            if self.tolerance.accepts(slip.values(points), keys):
                raise RecipeError("This slip would be marked right. Change the numbers or the tolerance.", slip.line)


@dataclass(frozen=True)
class Recipe:
    kind: Literal["fixed", "fresh", "formula"]
    tag: str
    boxes: tuple[Box, ...]
    letters: tuple[str, ...]  # what a formula answer is written in
    names: tuple[str, ...]  # what a draw gives values to
    draw_rules: tuple[Rule, ...]
    point_rules: tuple[Rule, ...]
