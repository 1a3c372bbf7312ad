"""From rows and columns to the plain data that a TOML file would give, accounting for each row."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from bank.odds.kinds.terms import Kind
from bank.odds.kinds.totals import overlaps
from bank.odds.limits import MAX_BANDS
from bank.odds.reading.layout import (
    NO_ODDS,
    Columns,
    holds_odds,
    is_settings_header,
    layout_of,
    read_settings,
)
from bank.odds.reading.problems import KeyLines, Problems
from bank.odds.reading.spelling import NO_PRIZE, is_all_others, parse_prize, parse_totals, whole
from bank.odds.wording import excerpt, totals_wording
from bank.refusals import BadOdds
from bank.spreadsheets import Row, Sheet

_NO_END = ("", "+", "-", "or more", "and up", "and over")
# Spellings of odds that say the opposite of their heading.
_CLASHES = {"to_1": "for|x"} | dict.fromkeys(("for_1", "with_fee"), "to|[:/]|[0-9 ]-[0-9 ]|even")


class BandRow(NamedTuple):
    line: int
    totals: str
    odds: str


def read_band_rows(rows: list[Row], columns: Columns) -> list[BandRow]:
    """A row that only says that its totals win nothing gives no band, since that needs none."""
    if len(rows) > MAX_BANDS:
        raise BadOdds(f"A pay table may have at most {MAX_BANDS} bands.", field="pays")
    units = [unit for unit in ("to", "for") if f"{unit}_1" in columns.says]
    clashes = [clash for said, clash in _CLASHES.items() if said in columns.says]
    problems = Problems()
    bands: list[BandRow] = []
    others: list[BandRow] = []
    for row in rows:
        if extra := [cell for at, cell in enumerate(row.cells) if cell and at not in columns.known]:
            problem = (
                f"Line {row.line} has an extra cell, '{excerpt(extra[0])}'. Give its column a "
                "header, or, if a decimal comma split the odds, write a point instead."
            )
            problems.append(BadOdds(problem, field="pays"))
        elif any(map(row.at, (*columns.totals, columns.odds))):
            odds = row.at(columns.odds)
            if len(units) == 1 and re.fullmatch("[0-9.,]*[1-9][0-9.,]*", odds):
                odds += f" {units[0]} 1"
            with problems.noting(row.line):
                if not is_all_others(row.at(columns.totals[0])):
                    bands.append(BandRow(row.line, _totals(row, columns), odds))
                elif others:
                    raise BadOdds(f"Line {others[0].line} is already for all other totals.")
                else:
                    odds = "nothing" if whole(odds) in ("0", "-", "lose") else odds
                    others.append(BandRow(row.line, "", odds))
            with problems.noting(row.line):
                parse_prize(odds)
                if any(re.search(clash, whole(odds)) for clash in clashes):
                    raise BadOdds(
                        f"'{excerpt(odds)}' and its heading differ on whether the fee is counted "
                        "in. Head the column 'Pays', and write '3 to 1' or '3 for 1'."
                    )
    bands.sort(key=lambda band: parse_totals(band.totals)[0])
    if "at_least" in columns.says:
        bands[:-1] = [_up_to(band, above) for band, above in pairwise(bands)]
    for lower, upper, total in overlaps((parse_totals(band.totals), band) for band in bands):
        first, second = sorted((lower, upper))
        both = f"Lines {first.line} and {second.line}: '{first.totals}' and '{second.totals}' both"
        problems.append(BadOdds(f"{both} cover {total}. Bands may not overlap.", field="pays"))
    problems.refuse_any()
    bands += [row._replace(totals=gap) for row in others for gap in _gaps(bands)]
    return [band for band in bands if whole(band.odds) not in NO_PRIZE]


def _totals(row: Row, columns: Columns) -> str:
    low, *rest = (whole(row.at(column)) for column in columns.totals)
    if rest and not low:
        raise BadOdds("'from' is empty. Write the band's lowest total, which may be 0.")
    # Checked apart, so that a date in one cell is still named as a date.
    parse_totals(low)
    if "at_least" in columns.says:
        if not low.rstrip("+").isdecimal():
            raise BadOdds(f"The heading says 'at least', so write one total, not '{low}'.")
        return low.rstrip("+") + "+"
    if not rest:
        return low
    if rest[0] in _NO_END:
        return f"{low}+" if low.isdecimal() else low
    parse_totals(rest[0])
    parse_totals(totals := f"{low}-{rest[0]}")
    return totals


def _up_to(band: BandRow, above: BandRow) -> BandRow:
    low, end = parse_totals(band.totals)[0], parse_totals(above.totals)[0]
    return band._replace(totals=totals_wording(low, max(low, end - 1)))


def _gaps(bands: list[BandRow]) -> Iterator[str]:
    start = 0
    for band in bands:
        low, high = parse_totals(band.totals)
        if low > start:
            yield totals_wording(start, low - 1)
        if high is None:
            return
        start = high + 1
    yield totals_wording(start, None)


_HIDDEN_ERRORS = (
    "A cell of this workbook shows an error, such as #REF!, so a prize may be missing. "
    "Mend or delete it, or paste just the cells that hold the odds."
)


class Contents(NamedTuple):
    document: dict[str, Any]
    lines: KeyLines
    skipped: tuple[str, ...] = ()


def read_spreadsheet(sheets: list[Sheet]) -> Contents:
    sheet = _sheet_of_odds(sheets)
    table = list(takewhile(lambda row: not is_settings_header(row), sheet.rows))
    settings = sheet.rows[len(table) :]
    document, lines = read_settings(settings[1:])
    document.setdefault("kind", Kind.PAY_TABLE.value)
    skipped = [f"The sheet '{excerpt(s.name)}' was not read." for s in sheets if s is not sheet]
    if sheet.may_hide_errors:
        raise BadOdds(_HIDDEN_ERRORS)
    unread = {row.line: (row, "is a comment") for row in sheet.comments if row.cells != ("#",)}
    if settings and not holds_odds(table):
        others = table
    else:
        layout = layout_of(table)
        others = layout.others
        bands = read_band_rows(layout.bands, layout.columns)
        document["pays"] = {band.totals: band.odds for band in bands}
        lines |= {("pays", band.totals): band.line for band in bands}
        read = {band.line for band in bands}
        unread |= {row.line: (row, "pays nothing") for row in layout.bands if row.line not in read}
        skipped += [f"The column '{excerpt(name)}' was not read." for name in layout.columns.unread]
    unread |= {row.line: (row, "is not a band") for row in others}
    skipped += [f"{_named(row)} {why}, so it was skipped." for row, why in sorted(unread.values())]
    return Contents(document, KeyLines(lines, bool(settings)), tuple(skipped))


def _sheet_of_odds(sheets: list[Sheet]) -> Sheet:
    shown = [sheet for sheet in sheets if not sheet.is_hidden]
    if not shown:
        raise BadOdds(NO_ODDS)
    likely = [sheet for sheet in shown if holds_odds(sheet.rows)]
    if len(likely) > 1:
        names = " and ".join(f"'{excerpt(sheet.name)}'" for sheet in likely[:5])
        raise BadOdds(
            f"The sheets {names} each hold odds. Copy the cells of the one that you mean and "
            "paste them, or hide the others."
        )
    return (likely or shown)[0]


def _named(row: Row) -> str:
    return f"Line {row.line} ('{excerpt(', '.join(row.filled))}')"
