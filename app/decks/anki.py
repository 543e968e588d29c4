"""A deck's formula sheets and key moves, in Anki's text import format."""

import csv
import io
import re
from collections.abc import Iterator
from hashlib import sha256
from html import escape

from app.decks.catalog import Catalog
from app.decks.markdown import Setting, to_html
from app.decks.model import MOVES, Deck
from app.decks.spans import Formula
from app.decks.symbols import Symbol
from app.decks.typeset import WORDS, straightened

_HEADER = "#separator:tab\n#html:true\n#notetype:Basic\n#guid column:1\n#deck column:4\n#tags column:5\n"
# Anki typesets with MathJax, which lacks these common commands of KaTeX.
_KATEX_ONLY = {
    r"\R": r"\mathbb{R}",
    r"\N": r"\mathbb{N}",
    r"\Z": r"\mathbb{Z}",
    r"\Reals": r"\mathbb{R}",
    r"\reals": r"\mathbb{R}",
    r"\Complex": r"\mathbb{C}",
    r"\Alpha": r"\mathrm{A}",
    r"\Beta": r"\mathrm{B}",
    r"\infin": r"\infty",
    r"\empty": r"\emptyset",
    r"\lang": r"\langle",
    r"\rang": r"\rangle",
    r"\llbracket": r"[\![",
    r"\rrbracket": r"]\!]",
    r"\bm": r"\boldsymbol{#1}",
    r"\bold": r"\mathbf{#1}",
    r"\plim": r"\operatorname*{plim}",
    r"\argmin": r"\operatorname*{arg\,min}",
    r"\argmax": r"\operatorname*{arg\,max}",
}
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_ANKI_TAG = re.compile(r"\[(?=/?(?:sound:|anki:|latex\]|\$|type:))", re.IGNORECASE)
_MATHS_OR_OPENER = re.compile(r"\0([^\0]*)\0|\\(?=[(\[])")


def export(catalog: Catalog, deck: Deck) -> str:
    """Each note has a lasting id, so importing again updates it."""
    macros = _KATEX_ONLY | dict(deck.macros)
    name = "Blankboard::" + " ".join(re.sub(r"[$\\{}*`:]", "", deck.title).split())
    text = io.StringIO()
    rows = csv.writer(text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    for key, tag, front, back in _notes(catalog, deck):
        guid = "blankboard-" + sha256(f"{tag}/{key}".encode()).hexdigest()[:20]
        rows.writerow([guid, _html(front, macros), _html(back, macros), name, f"blankboard::{tag}"])
    return _HEADER + text.getvalue()


def _notes(catalog: Catalog, deck: Deck) -> Iterator[tuple[str, str, str, str]]:
    """The key, tag, front and back of each note."""
    for page in catalog.pages_of(deck.id):
        for block in (block for part in page.parts for block in part.blocks):
            symbols = _listed(catalog.symbols(page, block.body, block.symbols))
            yield f"{deck.id}/{page.name}/{block.id}", "formula", block.name, f"{block.body}\n\n{symbols}"
    for card in catalog.cards_of(deck.id):
        if card.key_move:
            moves = ", ".join(MOVES[move] for move in card.moves or ())
            front = f"### {card.title}\n\n{card.statement}\n\n**What is the key move?**"
            yield card.id, "key-move", front, f"**{moves}**\n\n{card.key_move}" if moves else card.key_move


def _listed(symbols: list[Symbol]) -> str:
    return "\n".join(f"- {symbol.forms}: {symbol.meaning}" for symbol in symbols)


def _html(markdown: str, macros: dict[str, str]) -> str:
    def maths(formula: Formula) -> str:
        tex = escape(_for_mathjax(straightened(formula.tex), macros), quote=False)
        # Null characters fence the formula off until the text around it has been made safe.
        return f"\0\\[{tex}\\]\0" if formula.display else f"\0\\({tex}\\)\0"

    html = to_html(markdown.replace("\0", ""), Setting(maths)).strip()
    # Text that looks like one of Anki's own tags, or like the start of a formula, has to stay text.
    html = _ANKI_TAG.sub("&#91;", _MATHS_OR_OPENER.sub(lambda found: found[1] or "\\<span></span>", html))
    return f'<div style="text-align: left">{html}</div>'


def _for_mathjax(tex: str, macros: dict[str, str]) -> str:
    """A note has no preamble, so each formula defines the macros that it uses, and those that they use."""
    used: list[str] = []
    texts = [tex]
    while texts:
        for name in _COMMAND.findall(texts.pop()):
            if name in macros and name not in used:
                used.append(name)
                texts.append(macros[name])

    def define(name: str) -> str:
        count = max(map(int, re.findall(r"(?<!\\)#([1-9])", macros[name])), default=0)
        return f"\\def{name}{''.join(f'#{each}' for each in range(1, count + 1))}{{{macros[name]}}}"

    # A definition outlives its note in Anki, so under its own name it would change other notes' maths.
    whole = _COMMAND.sub(
        lambda name: rf"\my{name[0][1:]}" if name[0] in used else name[0], "".join(map(define, used)) + tex
    )
    # Anki's MathJax prints a backslash that stands among words.
    return WORDS.sub(lambda words: re.sub(r"\\([%&_])", r"\1", words[0]), whole)
