"""`hooligan odds`: pricing a file, with no database."""

import json
from pathlib import Path

import click

from bank.refusals import BadOdds


@click.command(short_help="Work out what a set of odds costs the house.")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the price as JSON.")
def odds(file: Path, as_json: bool) -> None:
    """Work out exactly what a set of odds will cost the house.

    FILE is TOML, or a pay table as CSV, of 64 KB at most; - is standard input. Odds that lose
    the house chips get a warning, and the exit status is still 0.

    \b
    A whole pay table, as CSV:
      total,odds
      75-84,evens
      85+,5 to 1
    """
    from bank.odds import read_odds
    from bank.odds.limits import MAX_FILE_BYTES

    with click.open_file(file, "rb") as source:
        # One byte over is enough for the reader to refuse it.
        data = source.read(MAX_FILE_BYTES + 1)
    try:
        offered = read_odds(data)
    except BadOdds as refusal:
        raise BadOdds(f"{click.format_filename(file)}: {refusal.message}") from None

    from bank.cli.price_report import report, warning
    from bank.odds.solver import price

    priced = price(offered)
    if as_json:
        click.echo(json.dumps(priced.to_json(), indent=2))
    else:
        click.echo("\n".join(report(offered, priced)))
    if caution := warning(priced):
        click.secho(f"Warning: {caution}", fg="yellow", err=True)
