"""Turns what went wrong into a plain message: JSON for the API, text for htmx and scripts, or else a page."""

import errno
import logging
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from pydantic import ValidationError
from sqlalchemy.exc import DatabaseError
from sqlalchemy.exc import TimeoutError as QueueTimeout
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.practice.errors import NotFound, Refusal, TooLarge
from app.store.errors import DataError, NoRoom
from app.store.inspection import is_damage
from app.web.visit import is_htmx, site_of

_log = logging.getLogger(__name__)
_PLAINER = {404: "There is no page at this address.", 405: "This address cannot be opened directly."}


def explain(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    site = site_of(request)
    if request.url.path.removeprefix(site.settings.prefix).startswith("/api/"):
        return JSONResponse({"detail": message}, status, headers)
    if is_htmx(request) or "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse(message, status, headers)
    page = site.templates.get_template("error.html").render(status=status, message=message, desk=None)
    return HTMLResponse(page, status, headers)


def _describe(errors: Sequence[Any]) -> str:
    def one(error: Any) -> str:
        names = [part for part in error["loc"] if isinstance(part, str) and part not in ("body", "query", "path")]
        message: str = error["msg"].removeprefix("Value error, ").rstrip(".")
        return f"{names[0]}: {message}." if names else f"{message}."

    # The message may quote the input, and JSON can carry half a character.
    return " ".join(map(one, errors[:5])).encode(errors="replace").decode()


def _storage_trouble(cause: BaseException | None) -> str | None:
    """None for a fault in Blankboard itself."""
    code = getattr(cause, "sqlite_errorname", "")
    if code == "SQLITE_FULL" or getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return "The server's disk is full, so that was not saved. Make room on it, then retry."
    if code.startswith("SQLITE_BUSY") or isinstance(cause, QueueTimeout):
        return "The server's database is busy, so that was not saved. Retry in a moment."
    if is_damage(cause):
        return "The server's database is damaged. Stop Blankboard, and run `blankboard restore` on its latest backup."
    if isinstance(cause, sqlite3.OperationalError | OSError):
        return "The server could not use its data. Check that its disk has room and can be written to, then retry."
    return None


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    def refused(request: Request, error: Refusal) -> Response:
        status = 404 if isinstance(error, NotFound) else 413 if isinstance(error, TooLarge) else 422
        return explain(request, status, str(error))

    @app.exception_handler(DataError)
    def bad_archive(request: Request, error: DataError) -> Response:
        return explain(request, 503 if isinstance(error, NoRoom) else 422, str(error))

    @app.exception_handler(ClientDisconnect)
    def hung_up(request: Request, _error: ClientDisconnect) -> Response:
        return explain(request, 400, "The upload was cut short.")

    @app.exception_handler(RequestValidationError)
    @app.exception_handler(ValidationError)
    def invalid(request: Request, error: RequestValidationError | ValidationError) -> Response:
        return explain(request, 422, _describe(error.errors()))

    @app.exception_handler(HTTPException)
    def http(request: Request, error: HTTPException) -> Response:
        return explain(request, error.status_code, _PLAINER.get(error.status_code, error.detail), error.headers)

    @app.exception_handler(DatabaseError)
    @app.exception_handler(QueueTimeout)
    @app.exception_handler(OSError)
    def storage(request: Request, error: Exception) -> Response:
        cause = error.orig if isinstance(error, DatabaseError) else error
        if not (message := _storage_trouble(cause)):
            raise error
        _log.error("%s (%s)", message, cause)
        return explain(request, 503, message)

    @app.exception_handler(Exception)
    def unexpected(request: Request, _error: Exception) -> Response:
        return explain(request, 500, "Something went wrong in Blankboard. What you had saved is safe.")
