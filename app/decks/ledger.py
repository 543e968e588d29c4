"""Remembers which file had each id first. File times cannot tell, since editing the original makes it the newer."""

from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from app.decks.atomic import write_whole
from app.decks.ids import states_id
from app.decks.model import Card


class _Entry(BaseModel):
    path: str
    title: str
    copies: list[str] = []
    is_latest: bool = True  # false once the file at this path has taken another id


_ENTRIES = TypeAdapter(dict[str, _Entry])


class Ledger:
    """It only breaks ties. Without it, as in a read-only folder, the older file keeps a contested id."""

    def __init__(self, root: Path) -> None:
        self._file = root / ".ids.json"
        self._entries: dict[str, _Entry] = {}
        with suppress(OSError, ValidationError):
            self._entries = _ENTRIES.validate_json(self._file.read_bytes())
        self._saved = _ENTRIES.dump_json(self._entries)

    @property
    def holders(self) -> dict[str, str]:
        """The path that last held each id."""
        return {id: entry.path for id, entry in self._entries.items() if entry.is_latest}

    def rank(self, card: Card) -> int:
        """The holder comes first, then a new name, which may be the holder's, and last a known copy."""
        entry, path = self._entries.get(card.id), str(card.path)
        return 1 if entry is None else 0 if path == entry.path else 2 if path in entry.copies else 1

    def note(self, holders: Sequence[Card], copies: Sequence[Card]) -> None:
        taken = {str(card.path) for card in holders}
        for entry in self._entries.values():
            entry.is_latest &= entry.path not in taken
        self._entries |= {card.id: _Entry(path=str(card.path), title=card.title) for card in holders}
        for card in copies:
            if (held := self._entries.get(card.id)) and str(card.path) not in held.copies:
                held.copies.append(str(card.path))

    def former_ids(self, cards: Sequence[Card], in_use: Container[str]) -> dict[str, str]:
        """For each card that states no id, the lost id that last went with its title."""
        lost = {entry.title: id for id, entry in self._entries.items() if id not in in_use}
        return {card.id: lost[card.title] for card in cards if card.title in lost and not states_id(card.text)}

    def save(self) -> None:
        if (data := _ENTRIES.dump_json(self._entries)) != self._saved:
            with suppress(OSError):
                write_whole(self._file, data)
