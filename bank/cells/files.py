"""The one way in, for text and workbooks alike."""

from collections.abc import Callable

from bank.cells.decoding import read_text
from bank.cells.sheets import Limits, Row, Sheet
from bank.cells.text import split_text
from bank.cells.workbooks import is_workbook, read_workbook


def read_sheets(
    data: bytes | str, limits: Limits, makes_sense: Callable[[Row], int]
) -> list[Sheet]:
    """Text is split by the separator under which its rows make the most sense to the caller."""
    if is_workbook(data):
        return read_workbook(data, limits)
    return [split_text(read_text(data, limits), makes_sense)]
