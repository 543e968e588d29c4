"""Finding cards by their title and text."""

from app.decks.model import Card
from app.practice.desk import Desk

_MOST_WORDS = 8
_DASHES = str.maketrans("-–—", "   ")


def search(desk: Desk, query: str) -> list[Card]:
    """The cards that hold every word, those with all of them in the title first."""
    words = query.casefold().translate(_DASHES).split()[:_MOST_WORDS]
    found = [card for card in desk.catalog.cards.values() if all(word in card.search_text for word in words)]
    return sorted(found, key=lambda card: not all(word in card.title.casefold() for word in words))
