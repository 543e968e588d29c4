"""KaTeX, run inside Python."""

import json
from dataclasses import dataclass
from functools import cache
from threading import Lock

import quickjs
from cachetools import LRUCache, cached

from app.paths import STATIC

MAX_TEX_BYTES = 8 * 1024
MAX_HTML_CHARS = 1024 * 1024
_CACHED_CHARS = 8_000_000

Macros = tuple[tuple[str, str], ...]

# `trust` stays off, so TeX cannot make links, images or attributes. Macros are parsed anew for each formula, so a
# \gdef cannot reach the next one.
_SCRIPT = """
function typeset(tex, displayMode, macros) {
  return katex.renderToString(tex, {displayMode, macros: JSON.parse(macros), strict: "ignore", maxSize: 50});
}
"""


@dataclass(frozen=True, slots=True)
class Typeset:
    html: str = ""
    error: str = ""


@cache
def _katex() -> quickjs.Function:
    # Function keeps the context on a single thread; QuickJS crashes if threads share one.
    function = quickjs.Function("typeset", (STATIC / "vendor/katex/katex.min.js").read_text("utf-8") + _SCRIPT)
    function.set_time_limit(1)
    function.set_memory_limit(128 * 1024 * 1024)
    return function


def typeset(tex: str, display: bool = False, macros: Macros = ()) -> Typeset:
    if len(tex.encode(errors="replace")) > MAX_TEX_BYTES:
        return Typeset(error="This formula is over the limit of 8 KB of TeX.")
    return _typeset(tex, display, macros)


@cached(LRUCache(_CACHED_CHARS, getsizeof=lambda result: len(result.html) or MAX_TEX_BYTES), lock=Lock())
def _typeset(tex: str, display: bool, macros: Macros) -> Typeset:
    try:
        html: str = _katex()(tex, display, json.dumps(dict(macros)), run_gc=False)
    except quickjs.JSException as error:
        return Typeset(error=_explain(str(error)))
    if len(html) > MAX_HTML_CHARS:
        return Typeset(error="This formula typesets to over the limit of 1 MB.")
    return Typeset(html)


def _explain(error: str) -> str:
    _, is_parse_error, cause = error.partition("KaTeX parse error: ")
    if not is_parse_error:
        return "This formula is too complex to typeset within the limit of 1 second."
    return cause.split("\n")[0].split(" at position")[0].split(" at end of input")[0].rstrip(".") + "."
