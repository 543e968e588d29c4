"""A deck's Markdown as HTML, with its maths typeset and its links pointed at the app."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Lock
from urllib.parse import quote

from cachetools import LRUCache, TTLCache
from markupsafe import Markup

from app.decks.catalog import Catalog
from app.decks.markdown import Setting, as_written, to_html
from app.decks.model import Card, Page, Source
from app.decks.spans import Formula
from app.decks.typeset import Budget, Macros, typeset

_CACHED_CHARS = 8_000_000
_USUAL_GROWTH = 400  # characters of HTML for one of dense maths
_BUDGET_SECONDS = 20


def path_of(source: Source) -> str:
    """Where the app shows a card, a page or a deck."""
    if isinstance(source, Card):
        return f"/cards/{quote(source.id, safe='')}"
    return quote(f"/decks/{source.deck}/{source.name}" if isinstance(source, Page) else f"/decks/{source.deck}")


def maths_html(formula: Formula, macros: Macros = (), budget: Budget | None = None) -> str:
    """A formula that does not typeset is shown as it was written, with the cause."""
    result = typeset(formula.tex, formula.display, macros, budget)
    return result.html or Markup('<code class="bad-tex" title="{}">{}</code>').format(result.error, formula.source)


@dataclass
class _Spent:
    seconds: float = 0
    chars: int = 0


class Renderer:
    """Belongs to one catalog, since a link's address depends on the files around it."""

    def __init__(self, catalog: Catalog, prefix: str = "") -> None:
        self.catalog = catalog
        self._prefix = prefix
        self._lock = Lock()
        self._cache: LRUCache[object, Markup] = LRUCache(_CACHED_CHARS, getsizeof=lambda html: len(html) + 200)
        # A page renders its file piece by piece, so the file's cost is remembered between pieces.
        self._spent: TTLCache[int, _Spent] = TTLCache(1000, _BUDGET_SECONDS)

    def html(self, source: Source, text: str, *, inline: bool = False) -> Markup:
        macros = self.catalog.deck(source).macros
        key, file = (source.path, text, inline, macros), hash(source.text)
        with self._lock:
            if (cached := self._cache.get(key)) is not None:
                return cached
            spent = self._spent.setdefault(file, _Spent())
        budget = Budget(spent.seconds, spent.chars)
        if budget.is_spent:
            return Markup(as_written(text))
        setting = self.setting(source, partial(maths_html, macros=macros, budget=budget))
        html = Markup(to_html(text, setting, inline=inline))
        with self._lock:
            spent.seconds, spent.chars = budget.seconds, budget.chars
            # What a macro has blown up stays out of the cache, so that each use of it is paid for.
            if not budget.is_spent and len(html) < min(_USUAL_GROWTH * (len(text) + 10), _CACHED_CHARS // 2):
                self._cache[key] = html
        return html

    def setting(self, source: Source, maths: Callable[[Formula], str] | None = None) -> Setting:
        def link_url(target: str) -> str | None:
            linked = self.catalog.linked(source, target)
            return self._prefix + path_of(linked) if linked else None

        def image_url(target: str) -> str | None:
            image = self.catalog.image(source, target)
            return f"{self._prefix}/images/{quote(str(image))}" if image else None

        return Setting(maths or partial(maths_html, macros=self.catalog.deck(source).macros), link_url, image_url)
