"""Static files. Their addresses carry a version, so browsers keep them for good and an upgrade replaces them."""

from functools import cache
from zlib import crc32

from fastapi import Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from app.paths import STATIC


@cache
def static_path() -> str:
    version = 0
    for file in sorted(STATIC.rglob("*")):
        if file.is_file():
            version = crc32(file.read_bytes(), version)
    return f"/static/{version:08x}"


class Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        # Python takes these from the system, and some Windows set-ups call them text/plain.
        if path.endswith((".js", ".mjs")):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response
