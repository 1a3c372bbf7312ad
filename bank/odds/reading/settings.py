"""Whatever is not a band, as rows of a spreadsheet: a dotted key, and its value as JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bank.cells import Row
from bank.odds.reading.key_lines import KeyPath
from bank.odds.reading.problems import Problems
from bank.odds.wording import excerpt
from bank.refusals import BadOdds

SETTINGS_HEADER = ("setting", "value")
# A spreadsheet may split a cell at a semicolon, and run what follows as a formula. The rest
# are spaces and marks that reading cells would tidy away.
_UNSAFE = re.compile(r"[;|]|[^\S ]|(?<= ) | (?=,)|[\u200b\u200e\u200f\u2060\ufeff]")


def settings_rows(document: dict[str, Any], section: str = "") -> Iterator[tuple[str, str]]:
    """Text keeps its quotes, so that no spreadsheet takes it for a formula or a date."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from settings_rows(value, f"{key}.")
        else:
            written = json.dumps(value, ensure_ascii=False)
            yield section + key, _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", written)


def is_settings_header(row: Row) -> bool:
    return tuple(cell.lower() for cell in row.filled) == SETTINGS_HEADER


def read_settings(rows: list[Row]) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    """The document that the rows below the header give, and the line of each key."""
    document: dict[str, Any] = {}
    lines: dict[KeyPath, int] = {}
    problems = Problems()
    for row in rows:
        key, *values = row.filled
        path = tuple(key.lower().split(".", 1))
        home = document.setdefault(path[0], {}) if len(path) > 1 else document
        if len(values) != 1 or path[0] == "pays":
            problem = "must be a setting and one value. Bands go above the settings"
        elif not isinstance(home, dict) or path[-1] in home:
            problem = "is already set above. Keep only one of them"
        else:
            home[path[-1]], lines[path] = _value(values[0]), row.line
            continue
        problems.append(BadOdds(f"Line {row.line} ('{excerpt(key)}') {problem}."))
    problems.refuse_any()
    return document, lines


def _value(cell: str) -> Any:
    """A spreadsheet writes TRUE in capitals, and people leave the quotes off text."""
    try:
        return json.loads(cell.lower() if cell.lower() in ("true", "false") else cell)
    except (ValueError, RecursionError):
        return cell
