"""`hooligan backup`, `restore` and `move`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from bank.cli.errors import FOUND_A_FAULT, CannotProceed
from bank.cli.options import data_option, open_bank, open_used_bank
from bank.cli.reporting import progress_bar, show_report


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path, data: Path | None) -> None:
    """Copy the whole bank to a new FILE. Play can go on.

    The file holds the bank's keys and the dice of running games, so keep it private.
    """
    from bank.ops.backups import back_up

    back_up(open_used_bank(data, to_read=False), file)
    click.echo(f"Wrote {click.format_filename(file)}")


@click.command(short_help="Make a bank from a backup.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def restore(file: Path, data: Path | None) -> None:
    """Make a bank from a backup, in a folder or database that holds none.

    The backup is audited first. Unfinished games are voided and everyone is signed out. Books
    that are damaged or have shrunk are set aside to make room.

    \b
    Example:
      hooligan restore backup.db --data new-folder
    """
    from bank.ledger.journal import head
    from bank.ops import restoring
    from bank.store.engine import data_folder, database_url

    with progress_bar() as progress:
        report = restoring.restore(
            file, database_url(data_folder(data)), datetime.now(UTC), progress
        )
    click.echo("In the backup:")
    show_report(report)
    if not report.is_sound:
        click.echo("Nothing was restored.", err=True)
        raise click.exceptions.Exit(FOUND_A_FAULT)
    click.echo("Restored. Unfinished games were voided, and everyone must sign in again.")
    with open_bank(data).read() as session:
        number, ending = head(session)
    click.echo(f"The journal records that, so the restored bank's head is {number}:{ending}")


@click.command(short_help="Move a SQLite bank to PostgreSQL.")
@data_option
def move(data: Path | None) -> None:
    """Move a SQLite bank to the PostgreSQL named by HOOLIGAN_DATABASE_URL.

    Stop the server first. Everything carries over, running games and sessions too, and the
    chain keeps its hash.
    """
    from bank.ops import restoring
    from bank.store.engine import data_folder, named_url

    if (url := named_url()) is None:
        raise CannotProceed("Set HOOLIGAN_DATABASE_URL to the PostgreSQL database to move to.")
    with progress_bar() as progress:
        report = restoring.move(data_folder(data), url, datetime.now(UTC), progress)
    show_report(report)
    if not report.is_sound:
        raise click.exceptions.Exit(FOUND_A_FAULT)
    click.echo("Moved. From now on, run every command with HOOLIGAN_DATABASE_URL set.")
