"""Reads a card's `problem` block."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from random import Random

from app.answers.arithmetic import FUNCTIONS
from app.answers.errors import RecipeError, Unreadable
from app.answers.expression import Expression, parse
from app.answers.names import NAME, spelling
from app.answers.rules import (
    COMPARISONS,
    Box,
    Choice,
    Range,
    Recipe,
    Requirement,
    Rule,
    Slip,
    Tolerance,
    apply_rules,
    at_line,
)
from app.answers.typed import plain

__all__ = ["MAX_BLOCK", "Box", "Recipe", "RecipeError", "read_recipe"]

MAX_BLOCK = 8000

_HAND_ROUNDING = Tolerance(relative=0.005)
_SAME_FORMULA = Tolerance(relative=1e-9)
_SET_UP = ("draw", "let", "require", "vary")
_KEYWORDS = (*_SET_UP, "answer", "slip", "exact", "within", "tag")


@lru_cache(maxsize=1024)  # an attempt reads its own copy of the card, whose blocks are nearly always the same
def read_recipe(block: str) -> Recipe:
    """Raises RecipeError. Faults that depend on the numbers drawn are left for `draw` to find."""
    if len(block) > MAX_BLOCK:
        raise RecipeError(f"A problem block holds at most {MAX_BLOCK} characters. Split the problem.")
    lines = [(number, " ".join(line.split())) for number, line in enumerate(block.split("\n")) if line.strip()]
    reader = _Reader()
    # Names come first, since an answer may stand above the `vary` line of its letter.
    for number, line in sorted(lines, key=lambda numbered: numbered[1].split()[0] not in _SET_UP):
        with at_line(number):
            reader.read(number, line)
    recipe = reader.recipe()
    if recipe.kind == "fixed":
        values = apply_rules(recipe.draw_rules, {}, Random(0))
        for box in recipe.boxes:
            box.check([values])
    return recipe


class _Reader:
    def __init__(self) -> None:
        self.line = 0
        self.is_fresh = False
        self.label = ""
        self.names: list[str] = []
        self.letters: list[str] = []
        self.formulas: dict[str, Expression] = {}  # each `let` that uses a letter, and so has no one value
        self.draw_rules: list[Rule] = []
        self.point_rules: list[Rule] = []
        self.boxes: list[Box] = []

    def read(self, number: int, line: str) -> None:
        self.line = number
        keyword, _, rest = line.partition(" ")
        if keyword not in _KEYWORDS:
            raise Unreadable(f"A line cannot start with “{keyword}”. Use one of {', '.join(_KEYWORDS)}.")
        getattr(self, keyword)(rest)

    def recipe(self) -> Recipe:
        if not self.boxes:
            raise RecipeError("This problem has no answer. Add a line such as “answer 2x”.")
        return Recipe(
            kind="formula" if self.letters else "fresh" if self.is_fresh else "fixed",
            tag=self.label,
            boxes=tuple(self.boxes),
            letters=tuple(self.letters),
            names=tuple(self.names),
            draw_rules=tuple(self.draw_rules),
            point_rules=tuple(self.point_rules),
        )

    def draw(self, rest: str) -> None:
        name, source = self.new_name(rest, " from ", "draw x from 1, 2, 4")
        rule: Rule
        if " to " in source:
            rule = self.range(name, source, parse("1"))
            used = [rule.low, rule.high, rule.step]
        else:
            rule = Choice(self.line, name, tuple(map(self.expression, _split_list(source))))
            used = list(rule.options)
        if any(part and self.has_letters(part) for part in used):
            raise Unreadable("A draw cannot depend on a letter that varies.")
        self.is_fresh = True
        self.draw_rules.append(rule)
        self.names.append(name)

    def vary(self, rest: str) -> None:
        name, source = self.new_name(rest, " from ", "vary d from 0.5 to 3")
        self.point_rules.append(self.range(name, source, None))
        self.letters.append(name)

    def let(self, rest: str) -> None:
        name, source = self.new_name(rest, "=", "let y = 2x + 1")
        value = self.expression(source)
        if self.has_letters(value):
            self.formulas[name] = value
        else:
            self.draw_rules.append(Choice(self.line, name, (value,)))
            self.names.append(name)

    def require(self, rest: str) -> None:
        pieces = re.split(f"({'|'.join(COMPARISONS)})", rest.translate({0x2264: "<=", 0x2265: ">=", 0x2260: "!="}))
        if len(pieces) == 1:
            raise Unreadable(f"A requirement compares values with one of {' '.join(COMPARISONS)}.")
        rule = Requirement(self.line, tuple(map(self.expression, pieces[::2])), tuple(pieces[1::2]))
        (self.point_rules if any(map(self.has_letters, rule.sides)) else self.draw_rules).append(rule)

    def answer(self, rest: str) -> None:
        label, _, key = rest.rpartition("=")
        tolerance = _SAME_FORMULA if self.letters else _HAND_ROUNDING
        self.boxes.append(Box(self.line, label.strip(), self.expression(key), tolerance))

    def slip(self, rest: str) -> None:
        value, _, message = rest.partition(":")
        if not message.strip():
            raise Unreadable("A slip needs a message, as in “slip S/n: That divides by n.”")
        box = self.last_box()
        self.boxes[-1] = replace(box, slips=(*box.slips, Slip(self.line, self.expression(value), message.strip())))

    def exact(self, rest: str) -> None:
        if rest:
            raise Unreadable("Put “exact” on a line of its own.")
        self.boxes[-1] = replace(self.last_box(), tolerance=_SAME_FORMULA if self.letters else Tolerance())

    def within(self, rest: str) -> None:
        width = parse(rest)
        if (value := width.evaluate({})) < 0:
            raise Unreadable("A tolerance cannot be negative.")
        tolerance = Tolerance(relative=value) if "%" in rest else Tolerance(absolute=value)
        self.boxes[-1] = replace(self.last_box(), tolerance=tolerance)

    def tag(self, rest: str) -> None:
        self.label = rest

    def last_box(self) -> Box:
        if not self.boxes:
            raise Unreadable("This line belongs under an answer line.")
        return self.boxes[-1]

    def known(self) -> list[str]:
        return [*self.names, *self.letters, *self.formulas]

    def expression(self, text: str) -> Expression:
        return parse(text, self.known()).substitute(self.formulas)

    def has_letters(self, expression: Expression) -> bool:
        return not expression.names.isdisjoint(self.letters)

    def new_name(self, rest: str, separator: str, example: str) -> tuple[str, str]:
        typed, found, source = rest.partition(separator)
        if not found:
            raise Unreadable(f"Write this line as in “{example}”.")
        name = plain(typed)
        if not NAME.fullmatch(name):
            raise Unreadable(f"“{typed.strip()}” is not a name. Use letters, then any digits or an underscore part.")
        if name in FUNCTIONS or spelling(name) in map(spelling, self.known()):
            raise Unreadable(f"The name “{name}” is taken. Choose another.")
        return name, source

    def range(self, name: str, source: str, default_step: Expression | None) -> Range:
        ends, by, step = source.partition(" by ")
        low, to, high = ends.partition(" to ")
        if not to:
            raise Unreadable("Give a range, as in “from 0.5 to 3”.")
        stride = self.expression(step) if by else default_step
        return Range(self.line, name, self.expression(low), self.expression(high), stride)


def _split_list(source: str) -> list[str]:
    """Splits at the commas outside brackets, which keeps max(a, b) whole."""
    items, depth = [""], 0
    for character in source:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    is_spaced = any(item.startswith(" ") for item in items[1:])
    for before, after in pairwise(items):
        is_thousands = re.match(r"0\d", after) or (re.fullmatch(r"\d{3}", after) and len(before.strip(" -")) < 2)
        if re.fullmatch(r" ?-?\d+", before) and (re.match(r"\d", after) if is_spaced else is_thousands):
            raise Unreadable(f"“{before.strip()},{after}” could be one number or two. Drop the comma, or add a space.")
    return items
