"""What every request passes before it reaches a route, and the headers that every reply carries."""

from urllib.parse import quote, urlencode

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.practice import access
from app.store.keys import Kind
from app.store.learners import OWNER
from app.web import addresses, credentials
from app.web.assets import static_path
from app.web.errors import explain
from app.web.site import Site
from app.web.visit import is_htmx, redirect, site_of

# Every other route is private. Static files are public too.
PUBLIC = frozenset({"/healthz", "/sign-in", "/welcome", "/pair"})

_HEADERS = {
    # KaTeX positions its glyphs with style attributes.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self' data: blob:; media-src blob:; font-src 'self'; connect-src 'self'; manifest-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guards:
    """Sets `request.state.learner` on every private route."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        refusal = await _admit(request)
        scope = addresses.as_the_browser_sent_it(site_of(request).settings, scope)
        return await (refusal or self._app)(scope, receive, send_with_headers)


async def _admit(request: Request) -> Response | None:
    """Returns the refusal, if there is one."""
    site, headers = site_of(request), request.headers
    path = addresses.route_path(site.settings, request.scope["path"])
    if path == "/healthz":
        return None
    if fault := addresses.host_fault(site.settings, headers):
        return PlainTextResponse(fault, 400)
    if request.method not in ("GET", "HEAD") and (fault := addresses.origin_fault(site.settings, headers)):
        return PlainTextResponse(fault, 403)
    if path in PUBLIC or path.startswith(f"{static_path()}/"):
        return None

    is_direct = not addresses.is_forwarded(headers)
    learner = await run_in_threadpool(_identify, site, credentials.offered(request, path), is_direct)
    if learner is not None:
        request.state.learner = learner
        return None
    if site.settings.is_local and not await run_in_threadpool(access.is_claimed, site.db):
        message = f"A request through a proxy needs a sign-in. To set one up, {addresses.BASE_URL_REMEDY}."
        return explain(request, 403, message)
    return _ask_to_sign_in(request, path)


def _identify(site: Site, offered: tuple[Kind, str] | None, is_direct: bool) -> int | None:
    """Nothing is cached, so that a reset by command takes effect at once."""
    if offered and (key := access.recognise(site.db, *offered, site.clock())):
        return key.learner_id
    return OWNER if site.settings.is_local and is_direct and not access.is_claimed(site.db) else None


def _ask_to_sign_in(request: Request, path: str) -> Response:
    if path.startswith("/api/"):
        message = "Send an API token as “Authorization: Bearer TOKEN”. You can make one in Settings."
        return explain(request, 401, message, {"WWW-Authenticate": "Bearer"})
    if path == credentials.FEED and "token" in request.query_params:
        return PlainTextResponse("This feed's token is wrong or was revoked. You can make another in Settings.", 401)
    if is_htmx(request) or "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse("You are signed out. Your work is still here.", 401)
    page = f"{quote(path)}?{request.url.query}".removesuffix("?") if request.method == "GET" else "/"
    return redirect(request, "/sign-in" if page == "/" else f"/sign-in?{urlencode({'next': page})}")
