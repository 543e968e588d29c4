"""Builds the ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from app.paths import STATIC
from app.settings import Clock, Settings, system_clock
from app.store import data_dir
from app.store.automatic import DailyBackups
from app.web import (
    access,
    api,
    cards,
    compare,
    data,
    decks,
    drill,
    editor,
    grading,
    health,
    look,
    mock,
    photos,
    plan,
    preferences,
    problems,
    progress,
    questions,
    record,
    sign_in,
    today,
    work,
)
from app.web.assets import Assets, static_path
from app.web.errors import handle_errors
from app.web.guards import Guards
from app.web.site import Site

_PAGES = [
    today,
    drill,
    grading,
    record,
    work,
    photos,
    look,
    cards,
    compare,
    decks,
    editor,
    problems,
    questions,
    mock,
    plan,
    progress,
    preferences,
    access,
    sign_in,
    data,
    health,
]


def create_app(settings: Settings, clock: Clock = system_clock) -> FastAPI:
    """Holds the data directory until the app stops. Raises DataError if it is in use, damaged or too new."""
    held = data_dir.claim(settings, clock())
    site = Site(settings, clock)
    backups = DailyBackups(settings, clock)
    held.callback(site.db.close)
    held.callback(backups.stop)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with held:
            backups.start()
            yield

    # The interactive API pages load scripts from another origin, so they are off.
    app = FastAPI(
        title="Blankboard",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        max_body_size=1024 * 1024,
    )
    app.state.site = site
    app.state.backups = backups
    handle_errors(app)
    for page in _PAGES:
        app.include_router(page.router, include_in_schema=False)
    app.include_router(api.router)
    app.mount(static_path(), Assets(directory=STATIC))
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(Guards)
    return app
