"""`blankboard backup` and `blankboard restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from app.cli.options import data_dir_option
from app.settings import Settings, system_clock
from app.store.errors import DataError


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error}. Check the path, its permissions and the disk's room.") from None


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path, resolve_path=True))
@data_dir_option
def backup(file: Path, data_dir: Path) -> None:
    """Write the database, photos and your own cards to FILE. Safe while the server runs."""
    from app.store.backup import back_up

    with _explained():
        back_up(Settings(data_dir), file, system_clock())
    click.echo(f"Backed up {data_dir} to {file} ({file.stat().st_size / 2**20:,.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path, resolve_path=True))
@data_dir_option
def restore(file: Path, data_dir: Path) -> None:
    """Check the backup in FILE, set the present data aside and put the backup in its place. Stop the server first."""
    from app.store.restore import restore

    with _explained():
        made_at, set_aside = restore(Settings(data_dir), file, system_clock())
    click.echo(f"Restored the backup of {made_at:%Y-%m-%d %H:%M} UTC to {data_dir}.")
    if set_aside:
        click.echo(f"The data that was there is now in {set_aside}.")
    click.echo("Any sign-ins and tokens have ended, and passwords are as they were at the backup.")
