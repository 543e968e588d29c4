"""An expression as it was read: its value and its TeX."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from app.answers.arithmetic import CONSTANTS, FUNCTIONS, power, total
from app.answers.errors import NotReal, Unreadable
from app.answers.names import name_tex

MAX_NESTING = 30
_MAX_SIZE = 2000

Kind = Literal[
    "number", "name", "constant", "group", "negative", "sum", "times", "implied", "over", "power", "percent", "call"
]


@dataclass(frozen=True)
class Expression:
    kind: Kind
    parts: tuple[Expression, ...] = ()
    text: str = ""  # a number's digits, or the name of a letter, constant or function

    def __post_init__(self) -> None:
        if self._nesting > MAX_NESTING:
            raise Unreadable(f"This is nested more than {MAX_NESTING} deep. Simplify it.")
        if self._size > _MAX_SIZE:
            raise Unreadable("This is too long once its names are written out. Simplify it.")

    @cached_property
    def _nesting(self) -> int:
        nests = self.kind in ("group", "negative", "over", "power", "call")
        # The brackets of sqrt(x) and the root itself are one level, not two.
        depths = (part._nesting + (nests and (self.kind == "group" or part.kind != "group")) for part in self.parts)
        return max(depths, default=0)

    @cached_property
    def _size(self) -> int:
        return 1 + sum(part._size for part in self.parts)

    @cached_property
    def names(self) -> frozenset[str]:
        """The names that it needs values for."""
        own = [self.text] if self.kind == "name" else []
        return frozenset(own).union(*(part.names for part in self.parts))

    def evaluate(self, values: Mapping[str, float]) -> float:
        """A finite real number. Raises Unreadable when there is none."""
        parts = [part.evaluate(values) for part in self.parts]
        if self.kind == "name" and self.text not in values:
            raise Unreadable(f"“{self.text}” has no value here.")
        try:
            result = float(self._combine(parts, values))
        except ZeroDivisionError:
            raise Unreadable("This divides by zero. Check the denominators.") from None
        except OverflowError:
            result = math.inf
        except ValueError:
            raise NotReal(f"This has no real value. Check what goes into {self.text or 'the power'}.") from None
        if not math.isfinite(result):
            raise Unreadable("A number here is too large to work out. Check the powers and counts.")
        return result or 0.0  # never -0.0

    def _combine(self, parts: list[float], values: Mapping[str, float]) -> float:
        match self.kind:
            case "number":
                return float(self.text)
            case "name":
                return values[self.text]
            case "constant":
                return CONSTANTS[self.text]
            case "group":
                return parts[0]
            case "negative":
                return -parts[0]
            case "sum":
                return total(parts)
            case "times" | "implied":
                return math.prod(parts)
            case "over":
                return parts[0] / parts[1]
            case "power":
                return power(*parts)
            case "percent":
                return parts[0] / 100
            case "call":
                return FUNCTIONS[self.text].call(*parts)

    def substitute(self, meanings: Mapping[str, Expression]) -> Expression:
        """A copy with these names written out."""
        if self.kind == "name" and self.text in meanings:
            meaning = meanings[self.text]
            return Expression("group", (meaning,)) if meaning.kind == "sum" else meaning
        return replace(self, parts=tuple(part.substitute(meanings) for part in self.parts))

    def tex(self) -> str:
        """TeX that shows how it was read."""
        match self.kind:
            case "number":
                digits, _, exponent = self.text.partition("e")
                digits = re.sub(r"^\.", "0.", digits).rstrip(".")
                return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits
            case "name" | "constant":
                return name_tex(self.text)
            case "group":
                return _bracketed(self._bare_tex())
            case "negative":
                return "-" + self.parts[0]._unsigned_tex()
            case "sum":
                first, *rest = self.parts
                return first.tex() + "".join(
                    f" - {part.parts[0]._unsigned_tex()}" if part.kind == "negative" else f" + {part._unsigned_tex()}"
                    for part in rest
                )
            case "times" | "implied":
                tex = self.parts[0].tex()
                for factor in (part._unsigned_tex() for part in self.parts[1:]):
                    needs_sign = self.kind == "times" or re.match(r"[0-9]|\\frac", factor)
                    tex += rf" \times {factor}" if needs_sign else f" {factor}"
                return tex
            case "over":
                return rf"\frac{{{self.parts[0]._bare_tex()}}}{{{self.parts[1]._bare_tex()}}}"
            case "power":
                return f"{self.parts[0]._base_tex()}^{{{self.parts[1]._bare_tex()}}}"
            case "percent":
                return self.parts[0]._base_tex() + r"\%"
            case "call":
                return FUNCTIONS[self.text].tex.replace("@", ", ".join(part._bare_tex() for part in self.parts))

    def _bare_tex(self) -> str:
        return self.parts[0]._bare_tex() if self.kind == "group" else self.tex()

    def _unsigned_tex(self) -> str:
        tex = self.tex()
        return _bracketed(tex) if tex.startswith("-") else tex

    def _base_tex(self) -> str:
        is_digits = self.kind == "number" and "e" not in self.text
        is_whole = is_digits or self.kind in ("name", "constant", "group") or self.text == "abs"
        return self.tex() if is_whole else _bracketed(self.tex())


def _bracketed(tex: str) -> str:
    return rf"\left({tex}\right)"
