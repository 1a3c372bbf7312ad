"""From CSV, Markdown or pasted text to rows of cells, whichever separator it uses."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from bank.cells.sheets import INVISIBLE, Row, Sheet
from bank.refusals import BadCells

_SEPARATORS = "\t;,|"
_SEPARATOR_HINT = re.compile(r'\A"?sep=.*', re.IGNORECASE)
# The space tells a comment from a spreadsheet's #REF!, which must not hide its row.
_COMMENT = re.compile(r"^#(?: .*)?$", re.MULTILINE)
# Pasting through a web page or a message turns each tab into a run of spaces.
_GAP = re.compile(r"[ \u00a0]{2,}")
_SPACE_AFTER_QUOTE = re.compile(r'" ++(?=[\t;,|\n]|\Z)')
# What Markdown draws below a header, and puts round a word to stress it.
_RULED_LINE = re.compile(r"^(?=.*--|.*\|)[-|:+ ]++$", re.MULTILINE)
_STRESSED = re.compile(r"(\*{1,3}|_{1,3}|`)(.+)\1")
_ROWS_SAMPLED = 50


def split_text(text: str, makes_sense: Callable[[Row], int]) -> Sheet:
    """csv.Sniffer goes by regularity alone, which titles and decimal commas defeat."""
    text = _SEPARATOR_HINT.sub("", text.translate(INVISIBLE))
    lines = enumerate(text.split("\n"), start=1)
    comments = tuple(Row(number, (line,)) for number, line in lines if _COMMENT.match(line))
    text = _RULED_LINE.sub("", _COMMENT.sub("", text))
    text = _SPACE_AFTER_QUOTE.sub('"', text)
    readings = [(text, separator) for separator in _SEPARATORS if separator in text]
    readings.append((_GAP.sub("\t", text), "\t"))

    def sense(reading: tuple[str, str]) -> int:
        return sum(map(makes_sense, islice(_split(*reading, strict=False), _ROWS_SAMPLED)))

    return Sheet(list(_split(*max(readings, key=sense), strict=True)), comments)


def _split(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            row = Row.tidied(line, map(_unstressed, cells) if separator == "|" else cells)
            if row.filled:
                yield row
            line = reader.line_num + 1
    except csv.Error:
        raise BadCells(f'Line {line}: a quote (") is left open, or has text after it.') from None


def _unstressed(cell: str) -> str:
    return match[2] if (match := _STRESSED.fullmatch(cell.strip())) else cell
