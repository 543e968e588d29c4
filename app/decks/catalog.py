"""Everything that the card folders held at one moment."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from app.decks.model import Card, Deck, Fault, Page, Question, Source, deck_of
from app.decks.page_file import plain_deck
from app.decks.survey import Survey
from app.decks.symbols import Glossary, Symbol, symbols_in


@dataclass(frozen=True, eq=False)
class Catalog:
    decks: dict[str, Deck]
    cards: dict[str, Card]  # in deck order
    sources: dict[PurePosixPath, Source]
    files: dict[PurePosixPath, Path]  # Markdown and images
    faults: tuple[Fault, ...]
    own: dict[PurePosixPath, Path] = field(default_factory=dict)  # the files that are not built in, broken or not
    held_ids: dict[PurePosixPath, str] = field(default_factory=dict)  # the id that each of those had when last whole
    former_ids: dict[str, str] = field(default_factory=dict)  # for a card whose id changed with its file's name

    def deck(self, source: Source) -> Deck:
        """An attempt outlives its card's folder, so the deck may be gone."""
        if isinstance(source, Deck):
            return source
        return self.decks.get(source.deck) or plain_deck(source.deck)

    def is_own(self, source: Source) -> bool:
        return source.path in self.own and self.own[source.path] == self.files.get(source.path)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self)

    def cards_of(self, deck: str) -> list[Card]:
        return [card for card in self.cards.values() if card.deck == deck]

    @cached_property
    def pages(self) -> list[Page]:
        return [source for source in self.sources.values() if isinstance(source, Page)]

    def pages_of(self, deck: str) -> list[Page]:
        return [page for page in self.pages if page.deck == deck]

    def symbols(self, source: Source, text: str, local: Glossary = ()) -> list[Symbol]:
        own = source.symbols if isinstance(source, Card) else ()
        return symbols_in(text, self.deck(source).symbols + own + local)

    def questions_for(self, card: str) -> list[tuple[Card, Question]]:
        """A card's own questions, then those that other cards share with it."""
        return sorted(self._questions.get(card, []), key=lambda pair: (pair[0].id != card, pair[1].level))

    @cached_property
    def _questions(self) -> dict[str, list[tuple[Card, Question]]]:
        linked: dict[str, list[tuple[Card, Question]]] = {}
        for card in self.cards.values():
            for question in card.questions:
                for id in {card.id, *question.also}:
                    linked.setdefault(id, []).append((card, question))
        return linked

    def existing(self, ids: Iterable[str]) -> list[Card]:
        return [self.cards[id] for id in ids if id in self.cards]

    def linked(self, source: Source, target: str) -> Source | None:
        return self.sources.get(_beside(source, target.partition("#")[0]))

    def image(self, source: Source, target: str) -> PurePosixPath | None:
        path = _beside(source, target)
        is_image = path in self.files and path.suffix.lower() in IMAGE_TYPES
        return path if is_image and deck_of(path) == source.deck else None


IMAGE_TYPES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}


def _beside(source: Source, target: str) -> PurePosixPath:
    return PurePosixPath(posixpath.normpath(source.path.parent / target))
