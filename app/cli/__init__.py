"""The `blankboard` command. Each command imports what it needs, so that the others start quickly."""

import sys

import click

from app.cli.backup import backup, restore
from app.cli.check import check
from app.cli.reset_password import reset_password
from app.cli.serve import serve


@click.group(commands=[serve, check, backup, restore, reset_password])
@click.version_option(package_name="blankboard")
def commands() -> None:
    """Drill interview derivations against the clock. With no command, serve."""


def main() -> None:
    arguments = sys.argv[1:]
    is_bare = not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version"))
    commands(["serve", *arguments] if is_bare else arguments)
