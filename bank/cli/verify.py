"""`hooligan verify`: checking a file, with no database."""

from pathlib import Path

import click

from bank.cli.errors import FOUND_A_FAULT
from bank.refusals import UnreadableFile


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def verify(file: Path) -> None:
    """Check a game's record, with no database.

    Every die is worked out again from the seeds, every move is put to the rules, and every
    payout to the odds. FILE is the record's JSON, in UTF-8 or UTF-16, of 8 MB at most.
    The exit status is 1 if anything is wrong, and 2 if the file cannot be read.
    """
    from bank.audit.record_file import read_record_file
    from bank.audit.report import MOST_FINDINGS, shown
    from bank.fairness import check_record

    try:
        record = read_record_file(file)
        findings = check_record(record)
    except UnreadableFile as refusal:
        raise UnreadableFile(f"{click.format_filename(file)}: {shown(refusal)}") from None
    if findings:
        for finding in findings[:MOST_FINDINGS]:
            click.echo(shown(finding))
        verdict = f"Game {record['game']} does NOT check out. Findings: {len(findings):,}"
        click.secho(verdict, fg="red")
        raise click.exceptions.Exit(FOUND_A_FAULT)
    click.secho(f"Game {record['game']} checks out.", fg="green", bold=True)
    for seat in record["seats"]:
        result = "void" if seat["total"] is None else f"total {seat['total']}"
        click.echo(f"Seat {seat['seat']}: fee {seat['fee']:,}, {result}, payout {seat['payout']:,}")
    if record["dice"] == "derived":
        click.echo(f"Commitment: {record['commitment']}")
        click.echo("It should be the one that you were shown before you paid.")
    else:
        click.echo("Real dice were used, so only the scoring and the payouts could be checked.")
