"""Which hosts and origins this server answers to, and where it sits behind a proxy."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Scope

from app.settings import Settings, is_loopback

BASE_URL_REMEDY = "start Blankboard with --base-url (or BLANKBOARD_BASE_URL) set to the address that you open"
_FORWARDING = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def is_own_machine(host: str) -> bool:
    return is_loopback(_hostname(host))


def is_forwarded(headers: Headers) -> bool:
    return any(name.startswith(_FORWARDING) for name in headers)


def host_fault(settings: Settings, headers: Headers) -> str | None:
    """A server on a network with no base URL cannot know its names. It takes any, and relies on sign-in."""
    host = headers.get("host", "")
    if is_own_machine(host):
        return None
    if settings.is_local:
        return (
            f"Blankboard answers only on this machine, not as {host}. "
            f"For other devices, start it with --host 0.0.0.0. Behind a proxy, {BASE_URL_REMEDY}."
        )
    if settings.base_url and _hostname(host) != urlsplit(settings.base_url).hostname:
        return (
            f"Blankboard is set up as {settings.base_url}, not as {host}. "
            f"Have your proxy pass on the Host header, or {BASE_URL_REMEDY}."
        )
    return None


def origin_fault(settings: Settings, headers: Headers) -> str | None:
    """Browsers name the origin of every write. A script that names none cannot borrow a browser's cookie."""
    host, origin = headers.get("host", ""), headers.get("origin")
    if origin is None:
        return None
    is_same_host = origin.partition("://")[2] == host
    if settings.base_url:
        is_ours = origin + settings.prefix == settings.base_url or (is_same_host and is_own_machine(host))
    else:
        is_ours = is_same_host
    if is_ours:
        return None
    return (
        f"Refused a write from {origin}, which is not this server ({settings.base_url or host}). "
        f"Behind a proxy, {BASE_URL_REMEDY}."
    )


def route_path(settings: Settings, path: str) -> str:
    """The path without the sub-path, which a proxy may or may not have stripped."""
    if f"{path}/".startswith(f"{settings.prefix}/"):
        return path.removeprefix(settings.prefix) or "/"
    return path


def as_the_browser_sent_it(settings: Settings, scope: Scope) -> Scope:
    """Undo what a proxy changed, so that addresses built from the request are right."""
    if not settings.base_url:
        return scope
    base = urlsplit(settings.base_url)
    path = settings.prefix + route_path(settings, scope["path"])
    scope = {**scope, "scheme": base.scheme, "root_path": settings.prefix, "path": path}
    MutableHeaders(scope=scope)["host"] = base.netloc
    return scope
