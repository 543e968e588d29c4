"""A deck's Markdown as HTML, with its maths typeset and its links pointed at the app."""

from collections.abc import Callable
from functools import partial
from threading import Lock
from urllib.parse import quote

from cachetools import LRUCache
from markupsafe import Markup

from app.decks.catalog import Catalog
from app.decks.markdown import Setting, to_html
from app.decks.model import Card, Page, Source
from app.decks.spans import Formula
from app.decks.typeset import Macros, typeset

_CACHED_CHARS = 8_000_000


def path_of(source: Source) -> str:
    """Where the app shows a card, a page or a deck."""
    if isinstance(source, Card):
        return f"/cards/{quote(source.id, safe='')}"
    return quote(f"/decks/{source.deck}/{source.name}" if isinstance(source, Page) else f"/decks/{source.deck}")


def maths_html(formula: Formula, macros: Macros = ()) -> str:
    """A formula that does not typeset is shown as it was written, with the cause."""
    result = typeset(formula.tex, formula.display, macros)
    return result.html or Markup('<code class="bad-tex" title="{}">{}</code>').format(result.error, formula.source)


class Renderer:
    """Belongs to one catalog, since a link's address depends on the files around it."""

    def __init__(self, catalog: Catalog, prefix: str = "") -> None:
        self.catalog = catalog
        self._prefix = prefix
        self._lock = Lock()
        self._cache: LRUCache[object, Markup] = LRUCache(_CACHED_CHARS, getsizeof=lambda html: len(html) + 200)

    def html(self, source: Source, text: str, *, inline: bool = False) -> Markup:
        key = (source.path, text, inline)
        with self._lock:
            html = self._cache.get(key)
        if html is None:
            html = Markup(to_html(text, self.setting(source), inline=inline))
            if len(html) < _CACHED_CHARS // 2:
                with self._lock:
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
