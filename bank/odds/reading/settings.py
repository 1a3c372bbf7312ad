"""Whatever is not a band, as rows of a spreadsheet: a dotted key, and its value as JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

SETTINGS_HEADER = ("setting", "value")
# A spreadsheet may split a cell at a semicolon, and run what follows as a formula.
_UNSAFE = re.compile(r"[;|]|[^\S ]|(?<= ) |[\u200b-\u200f\u2060\ufeff]")


def settings_rows(document: dict[str, Any], section: str = "") -> Iterator[tuple[str, str]]:
    """Text keeps its quotes, so that no spreadsheet takes it for a formula or a date."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from settings_rows(value, f"{key}.")
        else:
            written = json.dumps(value, ensure_ascii=False)
            yield section + key, _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", written)
