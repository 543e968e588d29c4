"""`blankboard serve`."""

import errno
import gc
import os
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from shlex import quote

import click

from app.cli.options import data_dir_option
from app.settings import Settings, tidy_address

# A browser cannot open the address that stands for them all.
_OPENED_AS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_SECONDS_TO_FINISH = 5  # Docker waits ten before it kills


@click.command()
@click.option(
    "--host",
    envvar="BLANKBOARD_HOST",
    default="127.0.0.1",
    show_default=True,
    help="The address to bind. 0.0.0.0 lets other devices in, with a password.",
)
@click.option("--port", envvar="BLANKBOARD_PORT", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--base-url",
    envvar="BLANKBOARD_BASE_URL",
    type=tidy_address,
    metavar="URL",
    help="The address that people open, behind a proxy: https://example.org/drill.",
)
@data_dir_option
@click.option("--no-browser", envvar="BLANKBOARD_NO_BROWSER", is_flag=True, help="Do not open a browser.")
def serve(host: str, port: int, base_url: str | None, data_dir: Path, no_browser: bool) -> None:
    """Run the app."""
    # Uvicorn finishes its requests, then raises the signal again. Being asked to stop is not a failure.
    for request_to_stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request_to_stop, lambda *_: sys.exit(0))

    # What is made at start lives for good. Collecting among it slows the start, and later stalls requests.
    gc.disable()
    import uvicorn

    from app.practice import access
    from app.store.errors import DataError
    from app.web.application import create_app

    listener = _listen(host, port)
    settings = Settings(data_dir, host, listener.getsockname()[1], base_url or "")
    try:
        _require_writable(settings)
        app = create_app(settings)
    except DataError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(_cannot_write(data_dir, error)) from None

    site = app.state.site
    url = _announce(settings, None if settings.is_local else access.claim_link(site.db, site.clock()))
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # the addresses of feeds and one-time links hold secrets
        proxy_headers=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        option = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
        reason = str(error.strerror).partition(" (while")[0]
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {reason}. Try another {option}.") from None
    # asyncio sets this only on sockets of its own making. Without it a small reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _require_writable(settings: Settings) -> None:
    """SQLite would open a read-only database, and fail only at the first grade."""
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in (settings.data_dir, settings.database):
        if not os.access(path, os.R_OK | os.W_OK) and path.exists():
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def _cannot_write(folder: Path, error: OSError) -> str:
    message = f"Cannot write to {folder}: {error.strerror}. Try another --data-dir."
    if isinstance(error, PermissionError) and sys.platform != "win32":
        message += (
            f"\nOr give the folder to Blankboard's user: sudo chown -R {os.getuid()}:{os.getgid()} {quote(str(folder))}"
            "\nWith Docker, run that on the host, on the folder that you mounted."
        )
    return message


def _announce(settings: Settings, claim: str | None) -> str:
    """Returns the page to open first."""
    host = _OPENED_AS.get(settings.host or "0.0.0.0", settings.host)
    address = settings.base_url or f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"
    lines = [f"Blankboard is at {address}/"]
    if host != settings.host and not settings.base_url:
        lines.append(f"On another device, put this machine's name or address in place of {host}.")
    lines.append(f"Your data is in {settings.data_dir}. Press Ctrl+C to stop.")
    url = f"{address}/welcome?key={claim}" if claim else f"{address}/"
    if claim:
        lines.append(f"\nOpen this link to set your password. It works once, and keeps your history:\n{url}")
    click.echo("\n".join(lines))
    return url
