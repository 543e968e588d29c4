"""The order of the cards within a day."""

from collections.abc import Sequence
from datetime import date

from app.protocol.forecast import Forecast, Item


def in_order(items: Sequence[Item], day: date, forecast: Forecast) -> list[Item]:
    """Due cards, most overdue first, then the others. With a date, moves are mixed within each of the two groups."""
    due = [item for item in items if item.stage.due <= day]
    due.sort(key=lambda item: (item.stage.standing.due_at, item.place))
    others = [item for item in items if item.stage.due > day]
    if forecast.interview is None:
        return due + others
    ordered: list[Item] = []
    for group in (due, others):
        while group:
            ordered.append(group.pop(_first_change(group, ordered[-1].card.moves) if ordered else 0))
    return ordered


def _first_change(items: Sequence[Item], moves: tuple[str, ...]) -> int:
    """The first card that uses none of these moves, if any. No new card overtakes another."""
    passed_new = False
    avoided = set(moves)
    for index, item in enumerate(items):
        if avoided.isdisjoint(item.card.moves) and not (passed_new and item.stage.is_new):
            return index
        passed_new = passed_new or item.stage.is_new
    return 0
