"""`blankboard serve`."""

import socket
import threading
import webbrowser
from pathlib import Path

import click

from app.cli.options import data_dir_option
from app.settings import Settings


@click.command()
@click.option("--host", envvar="BLANKBOARD_HOST", default="127.0.0.1", show_default=True, help="The address to bind.")
@click.option("--port", envvar="BLANKBOARD_PORT", type=click.IntRange(0, 65535), default=8000, show_default=True)
@data_dir_option
@click.option("--no-browser", envvar="BLANKBOARD_NO_BROWSER", is_flag=True, help="Do not open a browser.")
def serve(host: str, port: int, data_dir: Path, no_browser: bool) -> None:
    """Run the app."""
    import uvicorn

    from app.web.application import create_app
    from app.web.guards import is_loopback

    if not is_loopback(host):
        raise click.ClickException(f"Blankboard has no sign-in, so it will not listen on {host}.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise click.ClickException(f"Cannot listen on port {port}: {error.strerror}. Try another --port.") from None
    try:
        app = create_app(Settings(data_dir, host, port))
    except OSError as error:
        raise click.ClickException(f"Cannot write to {data_dir}: {error.strerror}. Try another --data-dir.") from None
    url = f"http://{host}:{listener.getsockname()[1]}/"
    click.echo(f"Blankboard is at {url}\nYour data is in {data_dir}. Press Ctrl+C to stop.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
