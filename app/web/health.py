"""For a container's health check."""

from fastapi import APIRouter, Request

from app.store.learners import OWNER
from app.web.visit import site_of

router = APIRouter()


@router.get("/healthz")
def health(request: Request) -> dict[str, str]:
    """Reads a real table, so that a lost database shows."""
    _ = site_of(request).desk(OWNER).preferences
    return {"status": "ok"}
