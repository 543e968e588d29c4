"""`blankboard reset-password`."""

from contextlib import closing
from pathlib import Path

import click

from app.cli.options import data_dir_option
from app.settings import Settings, system_clock


@click.command()
@click.argument("name", required=False)
@data_dir_option
def reset_password(name: str | None, data_dir: Path) -> None:
    """Set a new password for NAME; without it, for the owner. The server may be running."""
    from app.practice import passwords
    from app.practice.errors import Refusal
    from app.store.data_dir import bring_up_to_date
    from app.store.database import Database
    from app.store.errors import DataError
    from app.store.learners import OWNER

    path = Settings(data_dir).database
    # A mistyped folder would otherwise gain a new database, and the reset would seem to have worked.
    if not path.is_file():
        raise click.ClickException(f"There is no database in {data_dir}. Give the --data-dir that the server uses.")
    try:
        bring_up_to_date(Settings(data_dir), system_clock())
        with closing(Database(path)) as db:
            account = passwords.account_to_reset(db, name)
            password = click.prompt(f"New password for {account.name}", hide_input=True, confirmation_prompt=True)
            passwords.reset(db, account, password)
    except (DataError, Refusal) as error:
        raise click.ClickException(str(error)) from None
    whose = "Everyone's" if account.learner_id == OWNER else "Their"
    click.echo(f"The password for {account.name} is set. {whose} sign-ins and tokens have ended.")
