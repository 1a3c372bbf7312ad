"""From a file or pasted text to rows of cells, whatever they are about. Refusals are BadCells."""

from bank.cells.decoding import read_text
from bank.cells.files import read_sheets
from bank.cells.sheets import Limits, Row, Sheet
from bank.cells.workbooks import is_workbook

__all__ = ["Limits", "Row", "Sheet", "is_workbook", "read_sheets", "read_text"]
