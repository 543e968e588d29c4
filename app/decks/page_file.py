"""Reads a deck's `deck.md` and its reference pages."""

from pathlib import PurePosixPath

from app.decks.card_file import require_distinct, slug, split_moves
from app.decks.fields import DeckFields, PageFields
from app.decks.model import LOOSE_DECK, Block, Deck, Page, Part
from app.decks.outline import Section, read_document
from app.decks.symbols import read_glossary
from app.decks.typeset import straightened


def read_deck(path: PurePosixPath, text: str) -> Deck:
    fields, root = read_document(text, DeckFields)
    symbols = read_glossary(root.take("symbol"))
    macros = tuple((name, straightened(tex)) for name, tex in fields.macros.items())
    return Deck(path, text, root.title, root.text, fields.enabled, macros, fields.palette, symbols)


def plain_deck(id: str) -> Deck:
    title = "My cards" if id == LOOSE_DECK else id[:1].upper() + id[1:].replace("-", " ").replace("_", " ")
    return Deck(PurePosixPath(id, "deck.md"), "", title)


def read_page(path: PurePosixPath, text: str) -> Page:
    fields, root = read_document(text, PageFields)
    if fields.kind == "sheet":
        blocks = [block for group in root.children for block in group.children]
        require_distinct([slug(block.title) for block in blocks], blocks)
        parts = [Part(group.title, group.lead, (), tuple(map(_block, group.children))) for group in root.children]
    else:
        parts = [Part(part.title, part.text, split_moves(part.title)[1], ()) for part in root.children]
    return Page(path, text, fields.number, root.title, fields.kind, root.lead, tuple(parts))


def _block(section: Section) -> Block:
    symbols = read_glossary(section.take("symbol"))
    return Block(slug(section.title), section.title, section.text, symbols)
