"""Finds the spans that Markdown's rules must not enter: code, comments and maths.

They are found before any other parsing, so a `- b` inside a formula starts no list, a bar splits no table cell, and a
`### x` starts no step. Every branch stops at the next opener of its own kind, which keeps the scan linear.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

# Repeated groups are atomic, `(?>(…)+)`, because Python 3.11.2 (Debian 12) mismatches the possessive `(…)++`.
_SPAN = r"""
    (?P<fence> ^[ \t>]*+ (?P<ticks>`{3,}+|~{3,}+) [^`\n]*+ \n
        (?: .*? ^[ \t>]*+ (?P=ticks) [`~]*+ [ \t]*$ | (?P<open_fence>.*) ) )
  | (?=[$\\`<]) (?:
        (?<!`) (?P<run>`++) [^\n]{1,500}? (?<!`) (?P=run) (?!`)
      | (?P<comment> <!-- (?: .*?--> | (?P<open_comment>.*) ) )
      | \$\$ (?P<display> (?>(?: [^$\\\n]++ | \\. | \$(?!\$) | \n(?![ \t]*\n\#+[ ]) )+) ) \$\$
      | (?P<open_display> \$\$ )
      | \\\[ (?P<bracket> (?>(?: [^\\\n]++ | \\[^\[\]] | \n(?![ \t]*\n) )+) ) \\\]
      | \\\( (?P<paren> (?>(?: [^\\\n]++ | \\[^()] | \n(?![ \t]*\n) )+) ) \\\)
      | (?P<environment> \\begin (?P<named>\{ (?:align(?:at|ed)?|gather(?:ed)?|equation|eqnarray|multline) \*? \})
        (?>(?: [^\\\n]++ | \\(?!(?:begin|end)(?P=named)). | \n(?![ \t]*\n) )+) \\end (?P=named) )
      | \\.
      # A dollar beside a number, or a closer that looks like an opener, belongs to a price.
      | (?! (?:(?<=\d)|(?<=\d[ ])) \$\s(?!\\) ) \$ (?P<price>(?=\d))?+ (?P<padded>(?=[ ]\D))?+
        (?P<inline> (?>(?: [^$\\\n]++ | \\text\{[^{}\n]*+\} | \\. | \n(?![ \t]*+(?:\n|\#|\d+[.)][ ])) )+) )
        (?: (?<![\s(]) \$ (?(price)(?!\d))
          | (?<=\s) \$ (?(padded) (?=[\s.,;:)\]?!*_\'\"’”/—]|-[A-Za-z]{2}|th\b|\Z) | (?=[\s.,;:)]|\Z) (?![ ]\d) ) )
    )
"""
_FLAGS = re.VERBOSE | re.MULTILINE | re.DOTALL
SPAN = re.compile(_SPAN, _FLAGS)

UNCLOSED = {
    "open_fence": "This code block is never closed.",
    "open_comment": "This comment is never closed with -->.",
    "open_display": r"This $$ has no partner. Close the formula, or write \$ for a dollar sign.",
}


@dataclass(frozen=True, slots=True)
class Formula:
    tex: str
    display: bool
    source: str
    offset: int


def formula_in(span: re.Match[str]) -> Formula | None:
    shown = span["display"] or span["bracket"] or span["environment"]
    tex = shown or span["inline"] or span["paren"]
    if not tex:
        return None
    if "\n" in tex:
        text = span.string
        if text[text.rfind("\n", 0, span.start()) + 1 : span.start()].lstrip().startswith(">"):
            tex = re.sub(r"\n[ \t]*>", "\n", tex)
    return Formula(tex, bool(shown), span[0], span.start())


def formulas(text: str) -> list[Formula]:
    return [formula for span in SPAN.finditer(text) if (formula := formula_in(span))]


def without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    return SPAN.sub(lambda span: "" if span["comment"] else span[0], text)


def scan(marker: str, text: str) -> Iterator[re.Match[str]]:
    """Each match of `marker`, which starts a line, outside a span, as the group `hit`; and each unclosed span."""
    for match in _with_marker(marker).finditer(text):
        kind = match.lastgroup
        if kind in ("hit", "open_display") or (kind in ("fence", "comment") and match[f"open_{kind}"] is not None):
            yield match


@cache
def _with_marker(marker: str) -> re.Pattern[str]:
    # Taking plain text in runs is much quicker than trying every branch at every character.
    return re.compile(rf"(?P<hit>{marker}) | (?:{_SPAN}|[^\n]) [^$\\`<\n]*+ \n*+", _FLAGS)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
