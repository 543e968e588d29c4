"""The data part of Settings: export, import, CSV, and how the backups stand."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated

import anyio
from fastapi import APIRouter, Depends, Header, Response
from fastapi.responses import StreamingResponse

from app.practice.errors import TooLarge
from app.practice.transfer import exporting, importing
from app.practice.transfer.spreadsheet import attempts_csv
from app.store import archive, automatic
from app.store.backup import SCRATCH
from app.web.visit import Here, Visit

router = APIRouter(prefix="/settings")


def _download(visit: Visit, name: str, suffix: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="blankboard-{name}-{visit.desk.today}.{suffix}"'}


@router.get("/export")
def export(visit: Here) -> Response:
    """It is finished before it is sent, so that a failure is a message and not half a file."""
    settings = visit.site.settings
    with ExitStack() as until_written:
        # In a container, the system's temporary folder is small and is held in memory.
        file = until_written.enter_context(TemporaryFile(dir=settings.data_dir))
        exporting.export(visit.desk, settings.own_cards, file)
        headers = _download(visit, "export", "zip") | {"Content-Length": str(file.tell())}
        file.seek(0)
        until_written.pop_all()

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, archive.MB), b"")

    return StreamingResponse(chunks(), media_type="application/zip", headers=headers)


@router.get("/attempts.csv")
def spreadsheet(visit: Here) -> Response:
    return Response(attempts_csv(visit.desk), media_type="text/csv", headers=_download(visit, "attempts", "csv"))


def _scratch(visit: Here) -> Iterator[Path]:
    with TemporaryDirectory(prefix=SCRATCH, dir=visit.site.settings.data_dir) as folder:
        yield Path(folder)


async def _received(
    visit: Here,
    scratch: Annotated[Path, Depends(_scratch, scope="function")],
    content_length: Annotated[int, Header()] = 0,
) -> Path:
    """The body is the file. It is limited here, as the framework's own refusal would not name the limit."""
    if content_length > importing.MAX_BYTES:
        raise TooLarge(importing.TOO_LARGE)
    archive.require_room(scratch, content_length)
    path, size = scratch / "export.zip", 0
    async with await anyio.open_file(path, "wb") as file:
        async for chunk in visit.request.stream():
            size += await file.write(chunk)
            if size > importing.MAX_BYTES:
                raise TooLarge(importing.TOO_LARGE)
    return path


@router.post("/import", max_body_size=sys.maxsize)
def import_export(visit: Here, file: Annotated[Path, Depends(_received)], cards: bool = False) -> Response:
    imported = importing.import_file(visit.desk, file, visit.site.settings.own_cards if cards else None)
    return visit.render("settings/imported.html", **imported._asdict())


@router.get("/backups")
def backups(visit: Here) -> Response:
    settings = visit.site.settings
    if not visit.desk.is_owner:
        return Response()
    failure = visit.request.app.state.backups.failure
    return visit.render(
        "settings/backups.html", kept=automatic.kept(settings), folder=automatic.folder_of(settings), failure=failure
    )
