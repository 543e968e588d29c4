"""Cuts a Markdown file into front matter, a tree of headings and list items, without rendering any of it."""

import json
import re
import textwrap
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from app.decks.spans import UNCLOSED, line_at, scan, without_comments

MAX_FRONT_MATTER = 16 * 1024
MAX_HEADINGS = 1000
FRONT_MATTER = re.compile(r"\A\s*+---[ \t]*\n(.*?)^---[ \t]*$", re.MULTILINE | re.DOTALL)
_HEADING = r"^[ ]{0,3}(?P<hashes>\#{1,6})[ \t\u00a0](?P<title>(?:(?!<!--)[^\n])*)"
_RULE = re.compile(r"(?:[-*_] ?){3,}+")
_CLOSING_HASHES = re.compile(r"\s#++$")
_MACRO = re.compile(r"""^(?P<key>( ++)['"]?\\\\?[A-Za-z]+['"]?:)(?P<tex>(?: .*)?(?:\n\2 ++\S.*)*)$""", re.MULTILINE)
NUMBERED = r"^(?P<indent>[ ]{0,3})\d{1,3}[.)][ \t\u00a0]+"
BULLETED = r"^(?P<indent>[ ]{0,3})(?:[-*+]|\d{1,3}[.)])[ \t\u00a0]+"

Fields = TypeVar("Fields", bound=BaseModel)


class FormatError(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(slots=True)
class Section:
    level: int
    title: str
    line: int
    offset: int  # of the heading in its file
    lead: str = ""  # the text before the first subheading
    children: list["Section"] = field(default_factory=list)

    @property
    def text(self) -> str:
        if not self.children:
            return self.lead
        parts = [f"{'#' * child.level} {child.title}\n{child.text}" for child in self.children]
        return "\n\n".join([self.lead, *parts]).strip("\n")

    def take(self, *keys: str) -> "Section | None":
        """Remove and return the subsection with one of these keys."""
        found = [child for child in self.children if _key(child.title) in keys]
        if len(found) > 1:
            raise FormatError(found[1].line, f"“{found[1].title}” is here twice; the first is on line {found[0].line}.")
        if not found:
            return None
        self.children = [child for child in self.children if child is not found[0]]
        return found[0]

    def take_text(self, *keys: str) -> str:
        section = self.take(*keys)
        return section.text if section else ""


@lru_cache(MAX_HEADINGS)
def _key(title: str) -> str:
    """A heading as it is matched: any case, any punctuation, singular or plural."""
    return re.sub(r"[\W_]", "", title.casefold()).removesuffix("s")


def read_document(text: str, model: type[Fields]) -> tuple[Fields, Section]:
    """A file's front matter, and its title with all that is under it."""
    front = FRONT_MATTER.match(text)
    if not front and text.lstrip().startswith("---"):
        raise FormatError(1, "The front matter is never closed with ---.")
    fields = _front_matter(front, model) if front else model()
    root = _outline(text, front.end() if front else 0)
    if not root.children or root.children[0].level != 1 or not root.children[0].title:
        raise FormatError(root.line, "This is not a card or a page: it has no title, such as “# Bessel's correction”.")
    title, *later = root.children
    title.lead = f"{root.lead}\n\n{title.lead}".strip()
    title.children += later
    return fields, title


def _front_matter(front: re.Match[str], model: type[Fields]) -> Fields:
    text, first = front[1], line_at(front.string, front.start(1))
    if len(text) > MAX_FRONT_MATTER:
        raise FormatError(first, "The front matter is over the limit of 16 KB.")
    quoted = _MACRO.sub(_quoted, text.expandtabs(2))
    try:
        # The base loader keeps every value as text, so `id: 007` and `id: no` stay what they are.
        loaded = yaml.load(quoted, yaml.CBaseLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = first + (error.problem_mark.line if error.problem_mark else 0)
        raise FormatError(line, f"The front matter is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise FormatError(first, "The front matter is not valid YAML.") from None
    if not isinstance(loaded, dict):
        raise FormatError(first, "The front matter must be lines such as “stars: 2”, with a space after the colon.")
    return validate(model, {key.lower(): value for key, value in loaded.items() if value != ""}, text, first)


def _quoted(macro: re.Match[str]) -> str:
    """YAML would take a macro's #1 for a comment, and its opening brace or bar for syntax of its own."""
    lines = [re.sub(r" #(?!\d).*", "", line).strip() for line in macro["tex"].split("\n")]
    tex = " ".join(lines).strip()
    if not tex or tex[0] in "'\"" or re.fullmatch(r"[|>][-+]?", lines[0]):
        return macro[0]
    return f"{macro['key']} {json.dumps(tex, ensure_ascii=False)}" + "\n" * (len(lines) - 1)


def validate(model: type[Fields], values: dict[str, object], text: str, first_line: int) -> Fields:
    """Check `name: value` fields, and blame the line of `text` that holds a bad one."""

    def fault(name: str, message: str) -> FormatError:
        return FormatError(first_line + line_at(text, max(text.lower().find(f"{name}:"), 0)) - 1, message)

    # Other tools add fields of their own, so only a near miss of one of ours is an error.
    for name in values.keys() - model.model_fields.keys():
        for meant in get_close_matches(name, model.model_fields, n=1, cutoff=0.85):
            raise fault(name, f"There is no field “{name}”. Did you mean “{meant}”?")
    try:
        return model.model_validate(values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise fault(name, f"“{name}” must be {model.model_fields[name].description}.") from None


def _outline(text: str, start: int) -> Section:
    body, line = text[start:], line_at(text, start)
    path = [Section(0, "", line, start)]
    end = counted = 0
    for headings, match in enumerate(scan(_HEADING, body), 1):
        if not match["hit"]:
            for group, message in UNCLOSED.items():
                if match[group] is not None:
                    raise FormatError(line_at(text, start + match.start()), message)
            continue
        path[-1].lead = _trim(body[end : match.start()])
        line += body.count("\n", counted, match.start())
        if headings > MAX_HEADINGS:
            raise FormatError(line, f"This file is over the limit of {MAX_HEADINGS:,} headings.")
        counted, end = match.start(), match.end()
        title = _CLOSING_HASHES.sub("", match["title"].strip()).strip()
        section = Section(len(match["hashes"]), title, line, start + counted)
        while path[-1].level >= section.level:
            path.pop()
        path[-1].children.append(section)
        path.append(section)
    path[-1].lead = _trim(body[end:])
    return path[0]


def _trim(text: str) -> str:
    """Drop comments, blank edges, and a closing rule, which only parts a section from the next."""
    text = without_comments(text).rstrip().lstrip("\n")
    if not text.endswith(("-", "*", "_")):
        return text
    head, _, last = text.rpartition("\n")
    return head.rstrip() if _RULE.fullmatch(last) else text


def list_items(text: str, marker: str = BULLETED) -> tuple[str, list[str]]:
    """The text before a list, and each item with all that follows it up to the next."""
    hits = [match for match in scan(marker, text) if match["hit"]]
    if not hits:
        return text, []
    outermost = min(len(hit["indent"]) for hit in hits)
    hits = [hit for hit in hits if len(hit["indent"]) <= outermost + 1]
    items = []
    for hit, end in zip(hits, [*(hit.start() for hit in hits[1:]), len(text)], strict=True):
        first, _, rest = text[hit.end() : end].partition("\n")
        items.append(_trim(f"{first}\n{textwrap.dedent(rest)}" if rest else first))
    return text[: hits[0].start()].strip(), items
