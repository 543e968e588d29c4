"""Markdown with maths → HTML. Raw HTML stays text, and a link goes only where its caller allows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import escape

from app.decks.model import FIGURES
from app.decks.spans import SPAN, Formula, formula_in, without_comments

# Private-use characters hold a formula's place while Markdown is parsed.
_PLACE = re.compile("\ue000(\\d+)\ue001([.,;:!?)]*)")
_EXTERNAL = re.compile(r"https?://|mailto:", re.IGNORECASE)
_FORGED_PLACE = re.compile("\ue000|&#x0*e000;|&#0*57344;", re.IGNORECASE)
_SHORT_FORMULA = 40
MAX_MARKS = 30_000


class _TooIntricate(Exception):
    pass


def _nowhere(_target: str) -> None:
    return None


@dataclass
class Setting:
    """What rendering needs from its caller. A link or image whose target has no URL becomes plain text."""

    maths: Callable[[Formula], str]
    link_url: Callable[[str], str | None] = _nowhere
    image_url: Callable[[str], str | None] = _nowhere
    formulas: list[Formula] = field(default_factory=list)
    overfull_rows: list[str] = field(default_factory=list)  # a table drops the cells that it has no column for
    marks: int = 0  # how many pieces the parser has tried; past MAX_MARKS, the text is shown as it was written


def to_html(text: str, setting: Setting, *, inline: bool = False) -> str:
    def hold(span: re.Match[str]) -> str:
        formula = formula_in(span)
        if formula is None:
            return "" if span["comment"] else span[0]
        setting.formulas.append(formula)
        return f"\ue000{len(setting.formulas) - 1}\ue001"

    held = SPAN.sub(hold, _FORGED_PLACE.sub("\ufffd", text))
    try:
        html: str = (_MARKDOWN.renderInline if inline else _MARKDOWN.render)(held, {"setting": setting})
    except _TooIntricate:
        return as_written(text)
    # A formula that fell in code or an attribute is put back as it was written.
    return _with_sources(html, setting)


def _with_sources(text: str, setting: Setting) -> str:
    return _PLACE.sub(lambda place: f"{escape(setting.formulas[int(place[1])].source)}{place[2]}", text)


def as_written(text: str) -> str:
    return f'<span class="typed">{escape(without_comments(text))}</span>'


def _count_mark(state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that matches nothing. It runs before the others, to stop text that would keep the parser for seconds."""
    setting: Setting = state.env["setting"]
    setting.marks = max(setting.marks + 1, len(state.tokens))
    if setting.marks > MAX_MARKS:
        raise _TooIntricate
    return False


def _text(_: RendererHTML, tokens: Sequence[Token], index: int, _options: Any, env: dict[str, Setting]) -> str:
    setting = env["setting"]

    def put_back(place: re.Match[str]) -> str:
        formula = setting.formulas[int(place[1])]
        html = setting.maths(formula) + place[2]
        # Browsers would break the line between a formula and its full stop.
        keep = place[2] and not formula.display and len(formula.tex) < _SHORT_FORMULA
        return f'<span class="nowrap">{html}</span>' if keep else html

    return _PLACE.sub(put_back, str(escape(tokens[index].content)))


def _image(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Setting]) -> str:
    token = tokens[index]
    caption = renderer.renderInline(token.children or [], options, env)
    if figure := token.meta.get("figure"):
        return f'<figure data-figure="{figure}"><div class="live"></div><figcaption>{caption}</figcaption></figure>'
    url = env["setting"].image_url(unquote(str(token.attrs["src"])))
    return f'<img src="{escape(url)}" alt="{escape(token.content)}">' if url else caption


def _resolve(state: StateCore) -> None:
    setting: Setting = state.env["setting"]
    for index, block in enumerate(state.tokens):
        children = block.children or []
        _resolve_links(children, setting)
        if block.type == "th_open" and not state.tokens[index + 1].content:  # an empty corner is no header
            block.tag = state.tokens[index + 2].tag = "td"
        if len(children) == 1 and children[0].type == "image" and state.tokens[index - 1].type == "paragraph_open":
            scheme, _, name = str(children[0].attrs["src"]).partition(":")
            if scheme == "figure" and name in FIGURES:
                children[0].meta["figure"] = name
                state.tokens[index - 1].hidden = state.tokens[index + 1].hidden = True


def _note_overfull_rows(state: StateCore) -> None:
    setting: Setting = state.env["setting"]
    lines = state.src.split("\n")
    for first, end in (token.map for token in state.tokens if token.type == "table_open" and token.map):
        rule, *rows = (line.lstrip("> \t").rstrip() for line in lines[first + 1 : end])
        columns = _cell_count(rule)
        setting.overfull_rows += [unescape(_with_sources(row, setting)) for row in rows if _cell_count(row) > columns]


def _cell_count(row: str) -> int:
    return len(escapedSplit(row.removeprefix("|").removesuffix("|")))


def _resolve_links(tokens: list[Token], setting: Setting) -> None:
    url = None
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrs["href"])
            url = target if _EXTERNAL.match(target) else setting.link_url(unquote(target))
            token.attrs = {"href": url} if url else {}
        if token.type in ("link_open", "link_close"):
            token.hidden = not url
        elif token.type == "image":
            token.attrs.pop("title", None)
            _resolve_links(token.children or [], setting)


# Indented code and underlined headings are off: in a card they are nearly always an indented formula and a rule.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
_MARKDOWN.enable(["table", "strikethrough", "smartquotes"]).disable(["code", "lheading"])
_MARKDOWN.block.ruler.before("table", "count", _count_mark, {"alt": ["paragraph"]})
_MARKDOWN.inline.ruler.before("text", "count", _count_mark)
_MARKDOWN.core.ruler.after("inline", "resolve", _resolve)
_MARKDOWN.core.ruler.after("block", "rows", _note_overfull_rows)
_MARKDOWN.add_render_rule("text", _text)
_MARKDOWN.add_render_rule("image", _image)
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="scrolls"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")
