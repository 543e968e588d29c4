"""What the pages that touch the owner's files share."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, HTTPException

from app.decks.outline import FormatError
from app.decks.own_files import Changed, OwnFiles, Unfit
from app.practice.errors import Refusal
from app.web.visit import Here, Visit


async def _own_files(visit: Here) -> AsyncIterator[OwnFiles]:
    if not visit.desk.is_owner:
        raise HTTPException(403, "Only the owner of this Blankboard can write cards.")
    try:
        yield OwnFiles(visit.site.settings.own_cards)
    except (Unfit, FormatError) as error:
        raise Refusal(str(error)) from None
    except Changed:
        raise HTTPException(409, "This file has changed on disk, so it was left alone. Reload the page.") from None
    except OSError as error:
        raise HTTPException(503, f"The server could not use the file ({error.strerror}). Nothing changed.") from None


Files = Annotated[OwnFiles, Depends(_own_files)]


def afresh(visit: Visit) -> Visit:
    """A desk reads the catalog once, so showing the result of a write takes a new one."""
    return replace(visit, desk=replace(visit.desk))
