"""The pages under /editor."""

from fastapi import APIRouter

from app.web.editor import export, files, writing

router = APIRouter()
for _part in (files, writing, export):
    router.include_router(_part.router, prefix="/editor")
