"""Form fields that several pages share."""

from collections.abc import Sequence
from dataclasses import dataclass
from secrets import randbits
from typing import Annotated, Generic, TypeVar

from fastapi import Form, Query
from pydantic import Field

Typed = Annotated[list[str], Form(default_factory=list, max_length=50)]  # one string for each answer box
Ticks = Annotated[list[int], Form(default_factory=list)]
PageNumber = Annotated[int, Query(ge=1)]
# Chosen by the sender, so that a repeated request stores nothing new. It becomes part of an address.
ClientId = Annotated[str, Field(max_length=128, pattern=r"^\.*[^/\\.\x00-\x1f][^/\\\x00-\x1f]*$")]

MAX_SECONDS = 366 * 24 * 3600
PAGE_SIZE = 60
Item = TypeVar("Item")


@dataclass(frozen=True)
class Paged(Generic[Item]):
    """One page of a long list."""

    everything: Sequence[Item]
    number: int

    @property
    def shown(self) -> Sequence[Item]:
        return self.everything[(self.number - 1) * PAGE_SIZE : self.number * PAGE_SIZE]

    @property
    def last(self) -> int:
        return -(-len(self.everything) // PAGE_SIZE)


def new_seed() -> int:
    return randbits(32)
