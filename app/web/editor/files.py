"""The owner's files: their list, their faults, uploads and removal."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile

from app.decks.own_files import MAX_IMAGE_BYTES
from app.practice import authoring
from app.web.editor.owner import Files, afresh
from app.web.forms import Paged, PageNumber
from app.web.visit import Here, Visit

_CHECK_SECONDS = 0.3
MAX_UPLOAD_BYTES = 50 * 1024 * 1024

router = APIRouter()


@router.get("")
def own_files(visit: Here, files: Files, page: PageNumber = 1) -> Response:
    return _listing(visit, "editor/files.html", page, folder=files.root, uploaded=[])


@router.get("/faults")
def faults(visit: Here, _files: Files, everything: bool = False) -> Response:
    report = visit.desk.catalog.survey.advance(_CHECK_SECONDS)
    return visit.render("editor/faults.html", report=report, everything=everything)


@router.post("/upload", max_body_size=MAX_UPLOAD_BYTES)
def upload(
    visit: Here,
    files: Files,
    file: Annotated[list[UploadFile], File()],
    deck: Annotated[str, Form(max_length=200)] = "",
    replace: Annotated[bool, Form()] = False,
) -> Response:
    folder = authoring.folder_for(visit.desk.catalog, deck)
    uploaded = [
        authoring.upload(
            visit.desk, files, folder, each.filename or "", each.file.read(MAX_IMAGE_BYTES + 1), replace=replace
        )
        for each in file
    ]
    template = "editor/uploaded.html" if visit.is_htmx else "editor/files.html"
    return _listing(afresh(visit), template, 1, folder=files.root, uploaded=uploaded)


@router.post("/remove")
def remove(visit: Here, files: Files, path: Annotated[str, Form()]) -> Response:
    files.remove(PurePosixPath(path))
    return visit.redirect("/editor")


@router.post("/restore-id")
def restore_id(visit: Here, files: Files, card: Annotated[str, Form()]) -> Response:
    if card in visit.desk.catalog.cards:
        authoring.restore_id(visit.desk, files, visit.desk.card(card))
    return visit.redirect("/cards")


def _listing(visit: Visit, template: str, page: int, **context: object) -> Response:
    return visit.render(template, paths=Paged(sorted(visit.desk.catalog.own, key=str), page), **context)
