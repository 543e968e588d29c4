"""Adding, showing and removing photos of work on paper."""

import sys
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from app.practice import attempts, photos
from app.practice.errors import TooLarge
from app.web.look import gate_attempt
from app.web.visit import Here, Visit

router = APIRouter(prefix="/attempts/{id}/photos")


async def _file(request: Request) -> bytes:
    """The body is the file. It is limited here, as the framework's own refusal would not name the limit."""
    file = bytearray()
    async for chunk in request.stream():
        file += chunk
        if len(file) > photos.MAX_BYTES:
            raise TooLarge(photos.TOO_MANY_BYTES)
    return bytes(file)


def _listed(visit: Visit, id: str) -> list[dict[str, object]]:
    return [photo._asdict() for photo in photos.of_attempt(visit.desk, attempts.find(visit.desk, id))]


@router.post("", max_body_size=sys.maxsize)
def add(visit: Here, id: str, file: Annotated[bytes, Depends(_file)]) -> list[dict[str, object]]:
    photos.add(visit.desk, id, file)
    return _listed(visit, id)


@router.get("/{photo}")
def show(visit: Here, id: str, photo: str) -> Response:
    attempt = attempts.find(visit.desk, id)
    return gate_attempt(visit, attempt) or Response(photos.jpeg(visit.desk, attempt, photo), media_type="image/jpeg")


@router.post("/{photo}/remove")
def remove(visit: Here, id: str, photo: str) -> list[dict[str, object]]:
    photos.remove(visit.desk, id, photo)
    return _listed(visit, id)
