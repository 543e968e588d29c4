"""Options that several commands take."""

from pathlib import Path

import click
from platformdirs import user_data_path

data_dir_option = click.option(
    "--data-dir",
    envvar="BLANKBOARD_DATA_DIR",
    type=click.Path(path_type=Path, resolve_path=True, readable=False),  # the commands give a better remedy
    default=user_data_path("blankboard", appauthor=False),
    show_default=True,
    help="Where your history and your own cards are kept.",
)
