"""The text that a new file starts from."""

import re
from pathlib import PurePosixPath

from app.decks.ids import with_id, without_field
from app.decks.model import Card, deck_of
from app.decks.outline import FRONT_MATTER
from app.decks.page_file import plain_deck

NEW_CARD = r"""---
stars: 1   # 1, 2 or 3: a limit of 3, 6 or 10 minutes
---
# The variance of a sample mean

## Statement
For independent $x_1, \dots, x_n$, each with variance $\sigma^2$, find $\operatorname{Var}(\bar x)$.

## Derivation
### Pull out the constant
Each ### heading is a step. A quotation is the line that must be on your board.

> $$\operatorname{Var}(\bar x) = \frac{1}{n^2} \operatorname{Var}\sum_i x_i$$

### Add the variances
Independence removes every covariance.

> $$\operatorname{Var}(\bar x) = \frac{\sigma^2}{n}$$

## Key move
A constant leaves a variance squared.
"""

_NEW_DECK = r"""---
macros:
  \tr: \operatorname{{tr}}
---
# {title}

Say what the deck covers.

## Symbols
- $n$: the number of rows
"""


def new_deck(path: PurePosixPath) -> str:
    return _NEW_DECK.format(title=plain_deck(deck_of(path)).title)


def copy_of(card: Card, id: str) -> str:
    """It has no number, so it follows the numbered cards of its deck."""
    text = with_id(without_field(card.text, "number"), id)
    front = FRONT_MATTER.match(text)
    start = front.end() if front else 0
    title = re.compile(rf"#[ \t]+{re.escape(card.title)}").search(text, start)
    return f"{text[: title.end()]} (copy){text[title.end() :]}" if title else text
