"""`hooligan odds`: pricing a file, with no database."""

import json
from pathlib import Path

import click

from bank.refusals import BadOdds


@click.command(short_help="Work out what a set of odds costs the house.")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the price as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the odds as CSV, and no price.")
def odds(file: Path, as_json: bool, as_csv: bool) -> None:
    """Work out exactly what a set of odds will cost the house.

    FILE is TOML, CSV or a workbook; - is standard input. Skipped lines are listed. Odds that
    lose the house chips get a warning, and the exit status is still 0.

    \b
    A whole pay table, as CSV:
      total,odds
      75-84,evens
      85+,5 to 1
    """
    from bank.odds import odds_to_csv, read_odds_file
    from bank.odds.limits import MAX_WORKBOOK_BYTES

    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv, not both.")
    with click.open_file(file, "rb") as source:
        # One byte over is enough for the reader to refuse it.
        data = source.read(MAX_WORKBOOK_BYTES + 1)
    try:
        reading = read_odds_file(data)
    except BadOdds as refusal:
        raise BadOdds(f"{click.format_filename(file)}: {refusal.message}") from None
    for line in reading.skipped:
        click.echo(line, err=as_json or as_csv)
    if as_csv:
        click.echo(odds_to_csv(reading.odds), nl=False)
        return

    from bank.cli.price_report import report, warning
    from bank.odds.solver import price

    priced = price(reading.odds)
    if as_json:
        click.echo(json.dumps(priced.to_json(), indent=2))
    else:
        click.echo("\n".join(report(reading.odds, priced)))
    if caution := warning(reading.odds):
        _warn(caution)


def _warn(caution: str) -> None:
    click.secho(f"Warning: {caution}", fg="yellow", err=True)
