"""Typed work as HTML, within a bounded time and size."""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from app.decks.markdown import Setting, to_html
from app.decks.render import maths_html
from app.decks.spans import Formula
from app.decks.typeset import Macros
from app.practice.errors import TooLarge
from app.practice.work import MAX_TYPED_BYTES, TOO_MUCH_TEXT

_SECONDS = 0.5
_MAX_HTML_CHARS = 3_000_000


class Preview(NamedTuple):
    html: str
    ran_out_of_time: bool  # formulas are cached, so asking again gets further


def preview(text: str, macros: Macros, stopwatch: Callable[[], float]) -> Preview:
    """Formulas that there is no time or room for are shown as they were typed."""
    if len(text.encode()) > MAX_TYPED_BYTES:
        raise TooLarge(TOO_MUCH_TEXT)
    deadline, room, ran_out_of_time = stopwatch() + _SECONDS, _MAX_HTML_CHARS, False

    def maths(formula: Formula) -> str:
        nonlocal room, ran_out_of_time
        ran_out_of_time = room > 0 and stopwatch() > deadline
        if room <= 0 or ran_out_of_time:
            return str(Markup("<code>{}</code>").format(formula.source))
        html = maths_html(formula, macros)
        room -= len(html)
        return html

    html = to_html(text, Setting(maths))
    return Preview(html, ran_out_of_time)
