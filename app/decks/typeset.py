"""KaTeX, run inside Python."""

import json
import re
from dataclasses import dataclass
from functools import cache
from threading import Lock
from time import process_time, thread_time

import quickjs
from cachetools import LRUCache, cached

from app.paths import STATIC

MAX_TEX_BYTES = 8 * 1024
MAX_HTML_CHARS = 1024 * 1024
MAX_FILE_SECONDS = 5
MAX_FILE_CHARS = 16 * 1024 * 1024
OVER_BUDGET = f"This file is over the limit of {MAX_FILE_SECONDS} seconds or 16 MB to typeset. Split it."
_CACHED_CHARS = 8_000_000
_ENGINE = Lock()
WORDS = re.compile(r"\\text\w{0,6}\{[^{}]*+\}")
# A word processor's dash and apostrophe stand for a minus and a prime, except in words.
_CURLED = re.compile(f"{WORDS.pattern}|[–’]")
_STRAIGHT = {"–": "-", "’": "'"}
# TeX would take the sign in 95% or 100(1 - a)% for a comment, and drop the rest of the line.
_PER_CENT = re.compile(r"(?<=[\d)])%|(?<=\d )%(?!%| ?[A-Za-z])")
_UNESCAPED_SIGN = re.compile(r"(?<!\\)%")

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


class Budget:
    """What one file may still cost, since formulas that are each within the limits can add up to hours.

    It counts processor time, so waiting on a busy machine uses none of it. Use it on the thread that made it.
    """

    def __init__(self, seconds: float = 0, chars: int = 0) -> None:
        self.chars = chars
        self.engine_seconds = 0.0
        self._start = thread_time() - seconds

    @property
    def seconds(self) -> float:
        return thread_time() - self._start + self.engine_seconds

    @property
    def is_spent(self) -> bool:
        return self.chars > MAX_FILE_CHARS or self.seconds > MAX_FILE_SECONDS


@cache
def _katex() -> quickjs.Function:
    # Function keeps the context on a single thread; QuickJS crashes if threads share one.
    function = quickjs.Function("typeset", (STATIC / "vendor/katex/katex.min.js").read_text("utf-8") + _SCRIPT)
    function.set_time_limit(1)
    function.set_memory_limit(128 * 1024 * 1024)
    return function


def typeset(tex: str, display: bool = False, macros: Macros = (), budget: Budget | None = None) -> Typeset:
    budget = budget or Budget()
    if budget.is_spent:
        return Typeset(error=OVER_BUDGET)
    if len(tex.encode(errors="replace")) > MAX_TEX_BYTES:
        return Typeset(error="This formula is over the limit of 8 KB of TeX.")
    result = _typeset(tex, display, macros, budget)
    budget.chars += len(result.html)
    return result


def straightened(tex: str) -> str:
    lines, newline, last = _CURLED.sub(lambda found: _STRAIGHT.get(found[0], found[0]), tex).rpartition("\n")
    # On the last line, a comment would hide the formula's own closing delimiter.
    return _PER_CENT.sub(r"\\%", lines) + newline + _UNESCAPED_SIGN.sub(r"\\%", last)


@cached(
    LRUCache(_CACHED_CHARS, getsizeof=lambda result: len(result.html) or MAX_TEX_BYTES),
    key=lambda tex, display, macros, _budget: (tex, display, macros),
    lock=Lock(),
)
def _typeset(tex: str, display: bool, macros: Macros, budget: Budget) -> Typeset:
    with _ENGINE:
        katex, start = _katex(), process_time()
        try:
            html: str = katex(straightened(tex), display, json.dumps(dict(macros)), run_gc=False)
        except quickjs.JSException as error:
            return Typeset(error=_explain(str(error)))
        finally:
            budget.engine_seconds += process_time() - start
    if len(html) > MAX_HTML_CHARS:
        return Typeset(error="This formula typesets to over the limit of 1 MB.")
    return Typeset(html)


def _explain(error: str) -> str:
    _, is_parse_error, cause = error.partition("KaTeX parse error: ")
    if not is_parse_error:
        return "This formula is too complex to typeset within the limit of 1 second."
    return cause.split("\n")[0].split(" at position")[0].split(" at end of input")[0].rstrip(".") + "."
