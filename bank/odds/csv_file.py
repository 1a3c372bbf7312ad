"""Odds as a CSV file, which reads back as the same odds."""

import csv
import io

from bank.odds.kinds.totals import Band
from bank.odds.model import Odds
from bank.odds.reading.settings import SETTINGS_HEADER, settings_rows


def odds_to_csv(odds: Odds) -> bytes:
    """The bands, and below them every other setting, for any kind of game."""
    text = io.StringIO()
    writer = csv.writer(text)
    if bands := odds.terms.bands:
        writer.writerows([("total", "odds"), *((_totals(b), b.wording) for b in bands), ()])
    settings = {key: value for key, value in odds.to_document().items() if key != "pays"}
    writer.writerows([SETTINGS_HEADER, *settings_rows(settings)])
    # Without the byte-order mark, Excel does not take the file for UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _totals(band: Band) -> str:
    """In words, since a spreadsheet turns 10-20 into a date."""
    return band.totals.replace("-", " to ").replace("+", " or more")
