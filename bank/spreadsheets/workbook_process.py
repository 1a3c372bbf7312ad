"""A script: a workbook on standard input; its sheets, or a word for what is wrong, as JSON."""

import io
import json
import os
import re
import sys
import threading
import time
import zipfile
from datetime import timedelta
from typing import NoReturn

import psutil
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

_MOST_MEMORY = 256 * 1024 * 1024
_ERROR_CELL = re.compile(rb' (?:t="e"|calcext:value-type="error")')
# An .xls file's BOOLERR record that holds an error, or FORMULA record whose result is one.
_OLD_ERROR_CELL = re.compile(
    rb"(?s)\x05\x02\x08\x00.{7}\x01|\x06\x00.\x00.{6}\x02\x00.\x00{3}\xff\xff"
)
_answering = threading.Lock()


def main(most_unpacked: int, most_cells: int) -> NoReturn:
    threading.Thread(target=_watch_memory, daemon=True).start()
    data = sys.stdin.buffer.read()
    if data.startswith(b"PK"):
        parts = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in parts.infolist()) > most_unpacked:
            _answer("inflated")
        has_errors = any(_ERROR_CELL.search(parts.read(part)) for part in parts.infolist())
    # calamine does not know a locked .xlsx, which is an older kind of file with this part.
    elif "EncryptedPackage".encode("utf-16-le") in data:
        _answer("locked")
    else:
        has_errors = bool(_OLD_ERROR_CELL.search(data))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        _answer("locked")
    sheets, cells, letters = [], 0, 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = workbook.get_sheet_by_name(about.name)
        except CalamineError as error:
            _answer("sprawling" if "Cell limit" in str(error) else "unreadable")
        last_row, last_column = sheet.end or (0, 0)
        if (cells := cells + (last_row + 1) * (last_column + 1)) > most_cells:
            _answer("sprawling")
        rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        # A workbook stores a text once, however many cells show it.
        if (letters := letters + sum(len(cell) for row in rows for cell in row)) > most_unpacked:
            _answer("inflated")
        is_hidden = about.visible != SheetVisibleEnum.Visible
        facts = {"name": about.name, "is_hidden": is_hidden, "may_hide_errors": has_errors}
        sheets.append((rows, facts))
    _answer(sheets)


def _text(value: object) -> str:
    """The value and not its look: calamine gives no formats, so 25% is 0.25."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _watch_memory() -> None:
    """Neither Windows nor macOS enforces setrlimit. calamine lets other threads run."""
    process = psutil.Process()
    while process.memory_info().rss < _MOST_MEMORY:
        time.sleep(0.005)
    _answer("sprawling")


def _answer(answer: object) -> NoReturn:
    with _answering:
        print(json.dumps(answer), flush=True)
        os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
