"""`hooligan audit`: checking the stored books."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from bank.audit.report import key_fingerprint
from bank.cli.errors import FOUND_A_FAULT
from bank.cli.options import data_option, is_empty, open_used_bank
from bank.cli.reporting import progress_bar, show_report, show_verdict


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--books-only", is_flag=True, help="Replay no games, which is much faster.")
@data_option
def audit(as_json: bool, books_only: bool, data: Path | None) -> None:
    """Check the books and replay every finished game.

    It reads the bank as it stood at one moment and holds nobody up, so play can go on.
    The exit status is 1 if anything is wrong.
    """
    from bank.audit import stored

    store = open_used_bank(data)
    with store.read() as session, progress_bar() as progress:
        report = stored.audit(session, books_only=books_only, progress=progress)
    if as_json:
        key = report.public_key and key_fingerprint(report.public_key)
        told = {"sound": report.is_sound, "key_fingerprint": key, **asdict(report)}
        click.echo(json.dumps(told, indent=2))
    else:
        show_report(report)
        if report.is_sound and is_empty(store):
            click.secho("The bank is empty, so there was nothing to check.", fg="yellow", bold=True)
        else:
            show_verdict(report.finding_count)
    if not report.is_sound:
        raise click.exceptions.Exit(FOUND_A_FAULT)
