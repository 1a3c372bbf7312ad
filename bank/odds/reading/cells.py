"""From CSV or pasted text to rows of cells, whichever separator it uses."""

import csv
import io
import re
from collections.abc import Callable
from typing import NamedTuple

from bank.refusals import BadOdds

_SEPARATORS = "\t;,|"
_SEPARATOR_HINT = re.compile(r'\A"?sep=.*', re.IGNORECASE)
# The space tells a comment from a spreadsheet's #REF!, which must not hide its row.
_COMMENT = re.compile(r"^#(?: .*)?$", re.MULTILINE)
# Pasting through a web page or a message turns each tab into a run of spaces.
_GAP = re.compile(r"[ \u00a0]{2,}")
_SPACE_AFTER_QUOTE = re.compile(r'" ++(?=[\t;,|\n]|\Z)')
# Two ways of stopping a spreadsheet from reading 3:1 as a time.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(.*?)'?""")
_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\u2060\ufeff\x1a")
_ROWS_SAMPLED = 50


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(text: str, makes_sense: Callable[[Row], bool]) -> list[Row]:
    """The rows that hold something, split by the separator under which most make sense.

    csv.Sniffer goes by regularity alone, which titles and decimal commas defeat.
    """
    text = _SEPARATOR_HINT.sub("", text.translate(_INVISIBLE))
    text = _COMMENT.sub("", text)
    text = _SPACE_AFTER_QUOTE.sub('"', text)
    readings = [(text, separator) for separator in _SEPARATORS if separator in text]
    readings.append((_GAP.sub("\t", text), "\t"))

    def sense(reading: tuple[str, str]) -> int:
        return sum(map(makes_sense, _split(*reading, strict=False)[:_ROWS_SAMPLED]))

    return _split(*max(readings, key=sense), strict=True)


def _split(text: str, separator: str, *, strict: bool) -> list[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    rows, line = [], 1
    try:
        for cells in reader:
            row = Row(line, tuple(map(_content, cells)))
            if any(row.cells):
                rows.append(row)
            line = reader.line_num + 1
    except csv.Error:
        raise BadOdds(f'Line {line}: a quote (") is left open, or has text after it.') from None
    return rows


def _content(cell: str) -> str:
    cell = cell.strip()
    match = _KEPT_AS_TEXT.fullmatch(cell)
    return (match[1] or match[2] or "").strip() if match else cell
