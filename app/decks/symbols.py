"""Glossaries, and which of their symbols a piece of text uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from app.decks.outline import FormatError, Section, list_items
from app.decks.spans import formulas

_LONGEST_SYMBOL = 40  # tokens of TeX
_TOKEN = re.compile(r"\\(?:text|operatorname\*?|mathrm|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|[^\s{}]")
_AFTER_THE_LIST = re.compile(r"\n[ \t]*+(?:\n *+|(?=>|\$\$))(\S.*)")
_ENTRY = re.compile(r"((?>(?>(?:\$[^$]+\$|\\\(.+?\\\))(?:,? and |,\s*)?)+))\s*+[:—–-]\s*(.+)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Symbol:
    forms: str  # Markdown, such as "$i$, $j$"
    meaning: str


Tokens = tuple[str, ...]
Glossary = tuple[Symbol, ...]  # a later entry overrides an earlier one


def read_glossary(section: Section | None) -> Glossary:
    if section is None:
        return ()
    lead, items = list_items(section.text)
    for item in items:
        if stray := _AFTER_THE_LIST.search(item):
            raise FormatError(section.line, f"Only symbols belong here. Move “{stray[1][:40]}” above this heading.")
    entries = [_ENTRY.fullmatch(item) for item in items]
    for text in [lead, *(item for item, entry in zip(items, entries, strict=True) if not entry)]:
        if text:
            raise FormatError(section.line, f"Write each symbol as “- $x$: its meaning”, unlike “{text[:40]}”.")
    return tuple(Symbol(entry[1], entry[2]) for entry in entries if entry)


def symbols_in(text: str, glossary: Glossary) -> list[Symbol]:
    """The symbols that the formulas of `text` use, in order of first use."""
    return list(dict.fromkeys(found for found in read_formulas(text, glossary) if isinstance(found, Symbol)))


def read_formulas(text: str, glossary: Glossary) -> Iterator[Symbol | str]:
    """Each symbol in turn, longest match first, and each token of TeX that is no part of one."""
    tree = _tree(glossary)
    for formula in formulas(text):
        tokens, at = _tokens(formula.tex), 0
        while at < len(tokens):
            found: Symbol | str = tokens[at]
            branch, size = tree, 1
            for depth, token in enumerate(tokens[at : at + _LONGEST_SYMBOL], 1):
                if token not in branch.after:
                    break
                branch = branch.after[token]
                if branch.symbol:
                    found, size = branch.symbol, depth
            yield found
            at += size


@dataclass(slots=True)
class _Branch:
    symbol: Symbol | None = None
    after: dict[str, "_Branch"] = field(default_factory=dict)


@lru_cache(64)
def _tree(glossary: Glossary) -> _Branch:
    tree = _Branch()
    for symbol in glossary:
        for form in formulas(symbol.forms):
            branch = tree
            for token in _tokens(form.tex):
                branch = branch.after.setdefault(token, _Branch())
            branch.symbol = symbol
    return tree


def _tokens(tex: str) -> Tokens:
    # \text{df}, \mathrm{df} and \operatorname{df} look alike, so they are one symbol.
    return tuple(re.sub(r"^\\(?:operatorname\*?|mathrm)\s*", r"\\text", token) for token in _TOKEN.findall(tex))
