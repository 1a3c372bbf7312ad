"""From a pay table in rows and columns to the plain data that a TOML file would give."""

import re
from collections.abc import Callable
from itertools import dropwhile
from typing import Any

from bank.odds.kinds.terms import Kind
from bank.odds.reading.cells import Row, read_rows
from bank.odds.reading.columns import LAYOUTS, Columns, columns_named, columns_of, is_header
from bank.odds.reading.key_lines import KeyLines, KeyPath
from bank.odds.reading.spelling import parse_returns, parse_totals, plain
from bank.odds.wording import excerpt
from bank.refusals import BadOdds

# Three zeros are left alone, since they may be thousands.
_FORMATTED_WHOLE = re.compile(r"([0-9]+)[.,]00?")
_NO_END = ("", "+", "-", "or more", "and up", "and over")
_STARTS_A_BAND = re.compile(r"(?:under ?|[<>=≤≥]+ ?)?[0-9]")


def read_spreadsheet(text: str) -> tuple[dict[str, Any], KeyLines]:
    columns, rows = _table(read_rows(text, _makes_sense))
    pays: dict[str, str] = {}
    lines: dict[KeyPath, int] = {}
    for row in rows:
        _require_known_cells(row, columns)
        if not any(map(row.at, (*columns.totals, columns.odds))):
            continue
        totals = _totals(row, columns)
        if totals in pays:
            raise BadOdds(
                f"Lines {lines['pays', totals]} and {row.line} are both for "
                f"'{excerpt(totals)}'. Keep only one of them.",
                field="pays",
            )
        pays[totals] = row.at(columns.odds)
        lines["pays", totals] = row.line
    return {"kind": Kind.PAY_TABLE.value, "pays": pays}, KeyLines(lines, names_keys=False)


def _table(rows: list[Row]) -> tuple[Columns, list[Row]]:
    header = next(filter(is_header, rows), None)
    if header is None:
        bands = list(dropwhile(_is_title, rows))
        if not bands:
            raise BadOdds(
                f"No odds were found. A pay table has the columns {LAYOUTS}, with rows like "
                "'75-84, evens'. A TOML file has a line like kind = \"pay-table\"."
            )
        return columns_of(bands), bands
    for row in rows:
        if row.line < header.line and _has(parse_totals, row) and _has(parse_returns, row):
            raise BadOdds(f"Line {row.line} looks like a band. Move it below the header.")
    bands = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if not bands:
        raise BadOdds(f"Line {header.line} is a header with no bands below it.", field="pays")
    return columns_named(header), bands


def _makes_sense(row: Row) -> bool:
    return is_header(row) or (sum(map(bool, row.cells)) > 1 and _has(parse_totals, row))


def _is_title(row: Row) -> bool:
    """Strict, so that a first band with a slip in it is refused and not passed over."""
    first = plain(next(filter(None, row.cells)))
    return not (_STARTS_A_BAND.match(first) or _has(parse_returns, row))


def _has(parse: Callable[[str], object], row: Row) -> bool:
    for cell in filter(None, row.cells):
        try:
            parse(_whole(cell))
        except BadOdds:
            continue
        return True
    return False


def _require_known_cells(row: Row, columns: Columns) -> None:
    for column, cell in enumerate(row.cells):
        if cell and column not in columns.known:
            raise BadOdds(
                f"Line {row.line} has an extra cell, '{excerpt(cell)}'. Give its column a "
                "header, or, if a decimal comma split the odds, write a point instead.",
                field="pays",
            )


def _totals(row: Row, columns: Columns) -> str:
    low, *rest = (_whole(row.at(column)) for column in columns.totals)
    if not rest:
        return low
    high = rest[0]
    if not low:
        raise BadOdds(
            f"Line {row.line}: 'from' is empty. Write the band's lowest total, which may be 0.",
            field="pays",
        )
    for end in (low, high):
        # Checked apart, so that a date in one cell is still named as a date.
        if end not in _NO_END:
            try:
                parse_totals(end)
            except BadOdds as refusal:
                raise BadOdds(f"Line {row.line}: {refusal.message}", field="pays") from None
    if high in _NO_END:
        return f"{low}+" if low.isdecimal() else low
    return f"{low}-{high}"


def _whole(cell: str) -> str:
    typed = plain(cell)
    return match[1] if (match := _FORMATTED_WHOLE.fullmatch(typed)) else typed
