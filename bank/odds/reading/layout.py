"""Which rows of a sheet are its bands, and which are titles and notes round them."""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from bank.cells import Row
from bank.odds.reading.columns import LAYOUTS, Columns, columns_named, columns_of, is_header
from bank.odds.reading.settings import is_settings_header
from bank.odds.reading.spelling import is_all_others, parse_prize, parse_totals, plain, whole
from bank.refusals import BadOdds, why_not

_STARTS_A_BAND = re.compile(r"(?:(?:under|over|above|below|up to|[<>=≤≥]+) ?)?[0-9]")
NO_ODDS = (
    f"No odds were found. A pay table has the columns {LAYOUTS}, with rows like "
    "'75-84, evens'. A TOML file has a line like kind = \"pay-table\"."
)


class Layout(NamedTuple):
    columns: Columns
    header: Row | None
    bands: list[Row]
    others: list[Row]


def layout_of(rows: list[Row]) -> Layout:
    header = next(filter(is_header, rows), None)
    if header is None:
        above = list(takewhile(_is_title, rows))
        below = rows[len(above) :]
    else:
        above = [row for row in rows if row.line < header.line]
        below = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if misplaced := next(filter(_is_band, above), None):
        raise BadOdds(f"Line {misplaced.line} looks like a band. Move it below the header.")
    notes = list(takewhile(_is_note, reversed(below)))
    bands = below[: len(below) - len(notes)]
    if not bands and header:
        raise BadOdds(f"Line {header.line} is a header with no bands below it.", field="pays")
    if not bands:
        raise BadOdds(NO_ODDS)
    columns = columns_named(header) if header else columns_of(bands)
    return Layout(columns, header, bands, above + notes)


def makes_sense(row: Row) -> bool:
    is_wide = len(row.filled) > 1
    return is_header(row) or is_settings_header(row) or (is_wide and _has(parse_totals, row))


def holds_odds(rows: list[Row]) -> bool:
    return any(is_header(row) or is_settings_header(row) or _is_band(row) for row in rows)


def has_figure(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_band(row: Row) -> bool:
    return len(row.filled) > 1 and _has(parse_totals, row) and _has(parse_prize, row)


def _is_title(row: Row) -> bool:
    """Strict, so that a first band with slips in it is refused and not passed over."""
    first, *rest = row.filled
    if rest and (is_all_others(first) or (has_figure(first) and has_figure(rest[-1]))):
        return False
    return not (_STARTS_A_BAND.match(plain(first)) or _has(parse_prize, row))


def _is_note(row: Row) -> bool:
    return len(row.filled) == 1 and _is_title(row) and not _has(parse_totals, row)


def _has(parse: Callable[[str], object], row: Row) -> bool:
    return any(why_not(parse, whole(cell)) is None for cell in row.filled)
