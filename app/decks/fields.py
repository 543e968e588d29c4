"""The `name: value` fields of card files. Each description completes the message “… must be”."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from app.decks.model import Move
from app.decks.outline import Fields, Section, validate
from app.decks.spans import scan
from app.protocol.rules import Loop


def _listed(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


def _letters(value: object) -> object:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "".join(value)
    return re.findall(r"\w", value.upper().replace("NONE", "")) if isinstance(value, str) else value


def _counted(value: object) -> object:
    return len(value) if isinstance(value, str) and not value.strip("★⭐*") else value


_Lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_Ids = Annotated[tuple[str, ...], BeforeValidator(_listed), Field(description="a list of card ids")]
_Number = Annotated[int | None, Field(ge=0, le=10**9, description="a whole number")]


class CardFields(BaseModel):
    id: str | None = Field(None, pattern=r"^[^/\\.\n][^/\\\n]{0,199}$", description="a short name with no slash")
    number: _Number = None
    stars: Annotated[int, BeforeValidator(_counted)] = Field(2, ge=1, le=3, description="1, 2 or 3")
    loop: Annotated[Loop | None, _Lower] = Field(None, description="screen, senior or research")
    moves: Annotated[tuple[Move, ...] | None, BeforeValidator(_letters)] = Field(
        None, description="a list of the letters S, E, A and T"
    )
    background: _Ids = ()


class PageFields(BaseModel):
    number: _Number = None
    kind: Annotated[Literal["lesson", "toolkit", "sheet"] | None, _Lower] = Field(
        None, description="lesson, toolkit or sheet"
    )


class DeckFields(BaseModel):
    enabled: bool = Field(True, description="true or false")
    macros: dict[Annotated[str, Field(pattern=r"^\\[A-Za-z]+$")], str] = Field(
        {}, description=r"lines such as “\tr: \operatorname{tr}”"
    )
    palette: tuple[str, ...] = Field((), description="a list of TeX snippets")


class AskedFields(BaseModel):
    steps: str = Field(
        "", pattern=r"^\d{1,3}( ?[-–] ?\d{1,3})?(, ?\d{1,3}( ?[-–] ?\d{1,3})?)*$", description="like “1-3, 5”"
    )


class QuestionFields(BaseModel):
    id: str = Field("", pattern=r"^[\w-]+$", description="letters, digits and hyphens")
    level: int = Field(2, ge=1, le=4, description="1, 2, 3 or 4")
    tag: str = Field("", description="a short label")
    also: _Ids = ()


def take_fields(section: Section, model: type[Fields]) -> Fields:
    """Remove a section's `- name: value` lines, above or below its text, and return them checked."""
    text, values = section.lead, dict[str, object]()
    marker = rf"^[-*+][ \t]+(?P<name>(?i:{'|'.join(model.model_fields)})):(?P<value>[^\n]*)\n?"
    kept, at = [], 0
    for line in scan(marker, text):
        if line["hit"]:
            values[line["name"].lower()] = line["value"].strip()
            kept.append(text[at : line.start()])
            at = line.end()
    section.lead = "".join([*kept, text[at:]]).strip()
    return validate(model, values, text, section.line + 1)
