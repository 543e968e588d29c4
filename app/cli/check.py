"""`blankboard check`."""

import os
import sys
from pathlib import Path

import click

from app.cli.options import data_dir_option
from app.settings import Settings


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path, resolve_path=True))
@data_dir_option
def check(path: Path | None, data_dir: Path) -> None:
    """Validate the cards in PATH, a file or a folder; without it, the built-in cards and your own."""
    from app.decks.check import check_path

    faults, cards = check_path(path, Settings(data_dir).own_cards)
    for fault in faults:
        click.echo(str(fault).removeprefix(f"{Path.cwd()}{os.sep}"))
    errors = sum(fault.is_error for fault in faults)
    click.echo(f"Cards read: {cards}. Errors: {errors}.")
    sys.exit(1 if errors else 0)
