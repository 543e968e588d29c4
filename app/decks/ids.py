"""The `id` and other lines of a card's front matter, changed as text so that all else stays as it was written."""

import json
import re
from pathlib import PurePath

from app.decks.model import Card
from app.decks.outline import FRONT_MATTER
from app.decks.spans import line_at


def _field(text: str, name: str) -> re.Match[str] | None:
    front = FRONT_MATTER.match(text)
    line = re.compile(rf"^[ \t]?[\"']?{name}[\"']?[ \t]*:.*\n", re.MULTILINE | re.IGNORECASE)
    return line.search(text, *front.span(1)) if front else None


def states_id(text: str) -> bool:
    return _field(text, "id") is not None


def id_line(text: str) -> int:
    field = _field(text, "id")
    return line_at(text, field.start()) if field else 1


def id_taken(id: str, holder: PurePath) -> str:
    return f"The id “{id}” is already used by {holder}. Give this card its own."


def without_field(text: str, name: str) -> str:
    field = _field(text, name)
    return text[: field.start()] + text[field.end() :] if field else text


def with_id(text: str, id: str) -> str:
    text = without_field(text, "id")
    line = f"id: {id if re.fullmatch(r'[a-z0-9][a-z0-9-]*', id) else json.dumps(id, ensure_ascii=False)}\n"
    front = FRONT_MATTER.match(text)
    return text[: front.start(1)] + line + text[front.start(1) :] if front else f"---\n{line}---\n{text}"


def is_another_card(one: Card, other: Card) -> bool:
    """Whether two texts with one id are unrelated. An edit seldom changes both the title and the statement."""
    return one.title != other.title and one.statement != other.statement
