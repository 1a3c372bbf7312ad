"""Cells that are pasted into the lab's bands, and files that are brought into a draft."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bank.odds import Odds, Reading, parse_totals, read_odds_file
from bank.odds.limits import MAX_BANDS
from bank.odds.reading.spelling import parse_prize
from bank.refusals import BadOdds
from bank.tables.drafts import Typed
from bank.web.forms.odds import BandRow, Cells, OddsForm

_PARSERS: dict[str, Callable[[str], object]] = {"totals": parse_totals, "pays": parse_prize}
_HEADINGS = ("total", "totals", "score", "sum", "odds", "pays", "payout", "prize")


class Change(NamedTuple):
    typed: Typed
    remarks: list[str]


def paste(form: OddsForm, cells: str, into: str) -> Change:
    """Fills the rows from the field named `into` down. Whole odds fill every field."""
    rows = form.band_rows
    names = [(row.totals.name, row.pays.name) for row in rows]
    start = next((index for index, pair in enumerate(names) if into in pair), 0)
    column = "pays" if into.endswith("-pays") else "totals"
    lines = [line.strip() for line in cells.strip().splitlines()]
    if any(_is_cell(line, column) for line in lines) and not any("\t" in line for line in lines):
        bands, remarks = _with_column(rows, start, column, lines)
    elif (reading := read_odds_file(cells)).is_bands_alone:
        bands, remarks = _with_table(rows, start, reading)
    else:
        return bring_into(form, reading)
    if len(bands) > MAX_BANDS:
        raise BadOdds(f"A pay table may have at most {MAX_BANDS} bands.")
    return Change(form.with_bands(bands), remarks)


def bring_into(form: OddsForm | None, reading: Reading) -> Change:
    """A file of bands alone leaves a draft's name, fees, rules and other prizes as they are."""
    odds = reading.odds
    typed, said = OddsForm.showing(odds).typed, "The odds were read."
    if form and reading.is_bands_alone:
        typed = form.with_bands(_cells_of(odds)) | {"kind": typed["kind"]}
        said = "The bands were read. The rest of your draft is as it was."
    return Change(typed, [said, *reading.skipped])


def _is_cell(line: str, column: str) -> bool:
    """A bare number is no odds, but is better refused in its own field."""
    try:
        _PARSERS[column](line)
    except BadOdds:
        return bool(re.fullmatch(r"[\d.]+", line))
    return True


def _with_column(
    rows: list[BandRow], start: int, column: str, lines: list[str]
) -> tuple[list[Cells], list[str]]:
    skipped = []
    if lines[0].lower() in _HEADINGS:
        skipped, lines = [f"The heading “{lines[0]}” was skipped."], lines[1:]
    bands = [row.cells for row in rows]
    bands += [Cells("", "")] * (start + len(lines) - len(bands))
    for index, line in enumerate(lines, start):
        bands[index] = bands[index]._replace(**{column: line})
    return list(filter(any, bands)), ["The column was filled.", *skipped]


def _with_table(rows: list[BandRow], start: int, reading: Reading) -> tuple[list[Cells], list[str]]:
    """Several bands replace the rows from `start` down, and one band its own row.

    Other rows stay, unless a pasted band covers their totals.
    """
    pasted = reading.odds.terms.bands

    def kept(some: list[BandRow]) -> list[Cells]:
        return [row.cells for row in some if not (row.is_blank or any(map(row.overlaps, pasted)))]

    above, below = kept(rows[:start]), kept(rows[start + 1 :]) if len(pasted) == 1 else []
    lost = sum(not row.is_blank for row in rows) - len(above) - len(below)
    said = f"The paste replaced {lost} of your bands." if lost else "The cells were pasted."
    return above + _cells_of(reading.odds) + below, [said, *reading.skipped]


def _cells_of(odds: Odds) -> list[Cells]:
    return [Cells(band.totals, band.wording) for band in odds.terms.bands]
