"""How a request says who is asking: by a cookie, by a token for the API, or by a token in the feed's address."""

from datetime import timedelta

from fastapi import Request, Response

from app.store.keys import Kind
from app.web.visit import site_of

COOKIE = "blankboard"
FEED = "/plan.ics"
# The longest that browsers allow. It is the server that ends a sign-in.
_COOKIE_LIFE = timedelta(days=400)
# Each list is in order, because a browser also names those that it descends from.
_BROWSERS = {
    "Edg": "Edge",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPad": "iPad",
    "iPhone": "iPhone",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Macintosh": "Mac or iPad",
    "Windows": "Windows",
    "Linux": "Linux",
}


def offered(request: Request, path: str) -> tuple[Kind, str] | None:
    """A token is looked for only on the routes that it opens."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if path.startswith("/api/") and scheme.lower() == "bearer":
        return "api", token.strip()
    if path == FEED and "token" in request.query_params:
        return "feed", request.query_params["token"]
    if COOKIE in request.cookies:
        return "sign_in", request.cookies[COOKIE]
    return None


def device_name(request: Request) -> str:
    """Enough for a learner to tell their sign-ins apart."""
    agent = request.headers.get("user-agent", "")
    found = [next((name for word, name in names.items() if word in agent), "") for names in (_BROWSERS, _SYSTEMS)]
    return " on ".join(filter(None, found)) or "Unknown device"


def origin_of(request: Request) -> str:
    """Where the browser is. On a write, the guards have checked its Origin."""
    return request.headers.get("origin") or f"{request.url.scheme}://{request.url.netloc}"


def keep_sign_in(request: Request, response: Response, secret: str) -> Response:
    """With an empty secret, the browser drops its cookie."""
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(_COOKIE_LIFE.total_seconds()) if secret else 0,
        path=site_of(request).settings.prefix or "/",
        secure=origin_of(request).startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response
