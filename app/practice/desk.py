"""What every action works with: one learner, at one moment."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from app.decks.catalog import Catalog
from app.decks.model import Card, Deck
from app.practice.errors import NotFound
from app.practice.histories import UNTRIED, Histories, History
from app.protocol.rules import study_day
from app.store import attempts, learners
from app.store.attempt import Attempt
from app.store.database import Database
from app.store.learners import Preferences


@dataclass(frozen=True)
class Desk:
    """Each property is read once, on first use. Read histories after an action, not before it."""

    db: Database
    read_catalog: Callable[[], Catalog]
    all_histories: Histories
    learner: int
    now: datetime

    @cached_property
    def catalog(self) -> Catalog:
        return self.read_catalog()

    @cached_property
    def preferences(self) -> Preferences:
        with self.db.read() as tx:
            return learners.preferences(tx, self.learner)

    @cached_property
    def histories(self) -> dict[str, History]:
        return self.all_histories.of(self.learner)

    @cached_property
    def unfinished(self) -> dict[str, Attempt]:
        """By card id, latest first."""
        with self.db.read() as tx:
            return {attempt.card: attempt for attempt in attempts.unfinished(tx, self.learner)}

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.preferences.timezone or "UTC")

    @cached_property
    def today(self) -> date:
        return study_day(self.now, self.zone)

    @cached_property
    def cards_on(self) -> list[Card]:
        on = {deck.id for deck in self.catalog.decks.values() if self.is_on(deck)}
        return [card for card in self.catalog.cards.values() if card.deck in on]

    @property
    def is_owner(self) -> bool:
        return self.learner == learners.OWNER

    def is_on(self, deck: Deck) -> bool:
        return self.preferences.decks.get(deck.id, deck.enabled)

    def history(self, card: str) -> History:
        return self.histories.get(card, UNTRIED)

    def card(self, id: str) -> Card:
        if id not in self.catalog.cards:
            raise NotFound(f"There is no card “{id}”. If its file was removed or is broken, its history is still kept.")
        return self.catalog.cards[id]
