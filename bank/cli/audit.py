"""`hooligan audit`: checking the stored books."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bank.cli.errors import FOUND_A_FAULT
from bank.cli.options import data_option, open_bank

if TYPE_CHECKING:
    from bank.audit.report import Report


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

    with open_bank(data).read() as session, _progress_bar() as progress:
        report = stored.audit(session, books_only=books_only, progress=progress)
    if as_json:
        click.echo(json.dumps({"sound": report.is_sound, **asdict(report)}, indent=2))
    else:
        show_report(report)
    if not report.is_sound:
        raise click.exceptions.Exit(FOUND_A_FAULT)


def show_report(report: "Report") -> None:
    for finding in report.findings:
        click.echo(str(finding))
    if unshown := report.finding_count - len(report.findings):
        click.echo(f"... and {unshown:,} more.")
    if report.is_sound:
        click.secho("The books are sound.", fg="green", bold=True)
    else:
        click.secho(f"The books are NOT sound. Findings: {report.finding_count:,}", fg="red")
    replayed = "not replayed" if report.books_only else f"{report.replayed:,} replayed"
    click.echo(f"Entries:         {report.entries:,}")
    click.echo(f"Finished games:  {report.games:,} ({replayed})")
    click.echo(f"Head:            {report.head_number}:{report.head_hash}")


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Checking the journal", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
