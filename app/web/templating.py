"""The Jinja environment, with the filters and names that every template may use."""

from collections.abc import Callable
from urllib.parse import quote
from uuid import uuid4

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from app.decks.model import LEVELS, MOVES, Source
from app.decks.render import Renderer, maths_html, path_of
from app.decks.spans import Formula
from app.paths import TEMPLATES
from app.web import phrases
from app.web.assets import static_path


def attempt_path(id: str) -> str:
    return f"/attempts/{quote(id, safe='')}"


def make_templates(prefix: str, renderer: Callable[[], Renderer]) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )

    def markdown(text: str, source: Source) -> Markup:
        return renderer().html(source, text)

    def inline(text: str, source: Source) -> Markup:
        return renderer().html(source, text, inline=True)

    templates.filters.update(
        markdown=markdown,
        inline=inline,
        tex=lambda tex: Markup(maths_html(Formula(tex, False, tex, 0))),
        url=lambda source: prefix + path_of(source),
        attempt_url=lambda attempt: prefix + attempt_path(attempt.id),
        clock=phrases.clock,
        count=phrases.count,
        plain=phrases.plain,
        sentence=phrases.sentence,
        verdict=phrases.verdict,
        short_date=phrases.short_date,
    )
    templates.globals.update(
        root=prefix,
        static=prefix + static_path(),
        phrases=phrases,
        new_id=lambda: uuid4().hex,
        LEVELS=LEVELS,
        MOVES=MOVES,
    )
    return templates
