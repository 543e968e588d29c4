"""Cuts an expression into tokens. What a comma, a bar or a run of letters means depends on where it stands."""

import re
from collections.abc import Collection
from functools import lru_cache

from lark import Token

from app.answers.arithmetic import CONSTANTS, FUNCTIONS
from app.answers.errors import Unreadable
from app.answers.names import NAME, spelling

_DIGITS = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_WITH_COMMAS = re.compile(r"[0-9]+(?:,[0-9]+)+(?:\.[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_EXPONENT = re.compile(r"[eE][-+]?[0-9]+")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SIGNS = {"+": "SIGN", "-": "SIGN", "*": "_TIMES", "/": "_OVER", "^": "_POWER", "%": "_PERCENT"}
_ENDS_A_VALUE = {"NUMBER", "NAME", "CONSTANT", "_CLOSE", "_BAR_CLOSE", "_PERCENT"}


def tokens(text: str, names: Collection[str]) -> list[Token]:
    """Raises Unreadable. The brackets of the result are balanced."""
    return _Scanner(text, tuple(names)).scan()


@lru_cache(maxsize=256)
def _words(names: tuple[str, ...]) -> list[tuple[re.Pattern[str], str, str]]:
    """Each word's pattern, token type and meaning. A name comes first, so that it hides a constant such as e."""
    whole = "(?![0-9_])"
    words = [(spelling(name) + whole, "NAME", name) for name in names]
    words += [(spelling(name) + whole, "CONSTANT", name) for name in CONSTANTS]
    for name in FUNCTIONS:
        # log25 is the log of 25, and not log2 of 5.
        pattern = f"log_?{name[3:]}(?![0-9]|[.,][0-9])" if name[-1].isdigit() else name + "(?!_)"
        words.append((f"(?i:{pattern})", "FUNCTION", name))
    words += [("√", "FUNCTION", "sqrt"), ("sgn", "FUNCTION", "sign"), (r"\\frac", "_FRAC", r"\frac")]
    return [(re.compile(pattern), kind, meaning) for pattern, kind, meaning in words]


class _Scanner:
    def __init__(self, text: str, names: tuple[str, ...]) -> None:
        self.text = text
        self.names = names
        self.at = 0
        self.found: list[Token] = []
        self.open: list[tuple[str, bool]] = []  # each open bracket, and whether it holds a list of arguments

    def scan(self) -> list[Token]:
        while self.at < len(self.text):
            character = self.text[self.at]
            if character.isspace():
                self.at += 1
            elif character in _SIGNS:
                self.add(_SIGNS[character], character)
            elif character in "()[]{}|":
                self.bracket(character)
            elif character == "," and self.in_list():
                self.add("_COMMA", character)
            elif digits := _DIGITS.match(self.text, self.at):
                self.number(digits)
            else:
                self.word()
        if self.open:
            opener = self.open[-1][0]
            raise Unreadable(f"A “{opener}” is never closed. Add “{_CLOSERS[opener]}”.")
        return self.found

    def add(self, kind: str, value: str, end: int | None = None) -> None:
        end = end or self.at + 1
        self.found.append(Token(kind, value, start_pos=self.at, end_pos=end))
        self.at = end

    def after(self, kinds: Collection[str]) -> bool:
        return bool(self.found) and self.found[-1].type in kinds

    def in_list(self) -> bool:
        return bool(self.open) and self.open[-1][1]

    def bracket(self, character: str) -> None:
        expected = _CLOSERS[self.open[-1][0]] if self.open else ""
        if character == expected and (character != "|" or self.after(_ENDS_A_VALUE)):
            self.open.pop()
            self.add("_BAR_CLOSE" if character == "|" else "_CLOSE", character)
        elif character in _CLOSERS:
            holds_list = self.after({"FUNCTION"}) and 2 in FUNCTIONS[self.found[-1]].arguments
            self.open.append((character, holds_list))
            self.add("_BAR_OPEN" if character == "|" else "_OPEN", character)
        else:
            raise Unreadable(f"A “{character}” has no opening bracket to match. Check the brackets.")

    def number(self, digits: re.Match[str]) -> None:
        value, end = digits[0], digits.end()
        if not self.in_list() and (commas := _WITH_COMMAS.match(self.text, self.at)):
            value, end = _without_commas(commas[0]), commas.end()
        if exponent := _EXPONENT.match(self.text, end):
            word = self.longest_word(end)
            if word is None or word[1] != "NAME" or (word[0] == end + 1 and value == "1"):
                value, end = value + exponent[0].lower(), exponent.end()
            elif word[0] == end + 1:
                raise Unreadable(f"“{value}{exponent[0]}” could be a power of ten. Put * before the {word[2]}.")
        self.add("NUMBER", value, end)

    def longest_word(self, at: int) -> tuple[int, str, str] | None:
        matches = (
            (match.end(), kind, meaning)
            for pattern, kind, meaning in _words(self.names)
            if (match := pattern.match(self.text, at))
        )
        return max(matches, key=lambda match: match[0], default=None)

    def word(self) -> None:
        if word := self.longest_word(self.at):
            end, kind, meaning = word
            self.add(kind, meaning, end)
            return
        for run in NAME.finditer(self.text):
            if run.start() <= self.at < run.end():
                allowed = f"Use only {', '.join(self.names)}." if self.names else "Type a number, or arithmetic."
                raise Unreadable(f"“{run[0]}” is not known here. {allowed}")
        character = self.text[self.at]
        if character in ",;":
            raise Unreadable("This looks like a list. Type one value in each box.")
        if character in "=≈":
            raise Unreadable(f"Leave out “{character}”, and type one side only.")
        raise Unreadable(f"The character {character!r} is not known here. Use numbers, brackets and + - * / ^.")


def _without_commas(number: str) -> str:
    is_decimal = number.count(",") == 1 and "." not in number
    as_decimal, as_thousands = number.replace(",", "."), number.replace(",", "")
    if _THOUSANDS.fullmatch(number):
        if is_decimal:
            raise Unreadable(f"“{number}” is ambiguous. Type {as_thousands} or {as_decimal}.")
        return as_thousands
    if is_decimal:
        return as_decimal
    raise Unreadable(f"“{number}” looks like a list. Type one value in each box.")
