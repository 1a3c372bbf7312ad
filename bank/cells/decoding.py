"""From a file's bytes to its text, whichever editor saved it."""

import re
from math import inf

import charset_normalizer

from bank.cells.sheets import Limits
from bank.refusals import BadCells, NotText

# Left to choose from all that it knows, the library takes Western names for Central European.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_DOCUMENT_MARKS = (b"%PDF-", b"{\\rtf")


def read_text(data: bytes | str, limits: Limits) -> str:
    """The text, with no byte-order mark or code fence, and with plain line ends."""
    size = len(data.encode(errors="replace") if isinstance(data, str) else data)
    is_document = isinstance(data, bytes) and data.startswith(_DOCUMENT_MARKS)
    if size > limits.text_bytes and not is_document:
        raise BadCells(f"A text file may be at most {limits.text_bytes // 1024:,} KB.")
    text = None if is_document else _decoded(data)
    if text is None or "\0" in text:
        raise NotText("This is not a plain text file or a workbook. Save it as CSV.")
    return _unfenced(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def _decoded(data: bytes | str) -> str | None:
    if isinstance(data, str):
        return data
    # By default the library gives up on a short file that is mostly figures and signs.
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf).best()
    return None if match is None else str(match)


def _unfenced(text: str) -> str:
    """Text copied from a chat or a manual may bring its code fence. Line numbers are kept."""
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        return re.sub("```.*", "", text.rstrip().removesuffix("```"), count=1)
    return text
