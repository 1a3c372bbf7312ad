"""How `audit` and `verify` show their progress and what they found."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from bank.audit.report import AuditReport, Progress, key_fingerprint


def show_report(report: AuditReport) -> None:
    for finding in report.findings:
        click.echo(str(finding))
    if unshown := report.finding_count - len(report.findings):
        click.echo(f"... and {unshown:,} more.")
    replayed = "not replayed" if report.books_only else f"{report.replayed:,} replayed"
    click.echo(f"Entries:         {report.entries:,}")
    click.echo(f"Finished games:  {report.games:,} ({replayed})")
    click.echo(f"Head:            {report.head_number}:{report.head_hash}")
    if report.public_key:
        click.echo(f"Bank's key:      {key_fingerprint(report.public_key)}")


def show_verdict(finding_count: int) -> None:
    if finding_count:
        click.secho(f"The books are NOT sound. Findings: {finding_count:,}", fg="red")
    else:
        click.secho("The books are sound.", fg="green", bold=True)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Checking the journal", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
