"""What every command that touches stored data shares."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from bank.store.transactions import Store

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder that holds the bank. By default HOOLIGAN_DATA, or else your own data "
    "folder. HOOLIGAN_DATABASE_URL names a PostgreSQL database to use instead.",
)


def open_bank(data: Path | None) -> "Store":
    """Creates or migrates the database if need be. It is closed when the command ends."""
    from bank.ops.opening import open_store
    from bank.store.engine import data_folder, database_url

    folder = data_folder(data)
    store = open_store(database_url(folder), folder=folder)
    if context := click.get_current_context(silent=True):
        context.call_on_close(store.engine.dispose)
    return store
