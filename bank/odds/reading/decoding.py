"""From a file's bytes to its text, whichever editor saved it."""

from math import inf

import charset_normalizer

from bank.odds.limits import MAX_FILE_BYTES
from bank.refusals import BadOdds

# Left to choose from all that it knows, the library takes Western names for Central European.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NOT_TEXT = "This is not a plain text file. Save the odds as CSV or TOML and try again."
_WORKBOOK = (
    "This is not a plain text file: it looks like a workbook or a document, such as .xlsx. "
    "Save the sheet as CSV, or copy its cells and paste them."
)
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DOCUMENT_MARKS = (b"%PDF-", b"{\\rtf")


def decode(data: bytes) -> str | None:
    """The text without its byte-order mark, or None if these bytes are not text."""
    # By default the library gives up on a short file that is mostly figures and signs.
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf).best()
    return None if match is None else str(match)


def odds_text(data: bytes | str) -> str:
    """The text, with no byte-order mark and with plain line ends."""
    if isinstance(data, bytes) and data.startswith(_WORKBOOK_MARKS + _DOCUMENT_MARKS):
        raise BadOdds(_WORKBOOK)
    if len(data) > MAX_FILE_BYTES or (
        isinstance(data, str) and len(data.encode(errors="replace")) > MAX_FILE_BYTES
    ):
        raise BadOdds(f"An odds file may be at most {MAX_FILE_BYTES // 1024} KB.")
    text = data if isinstance(data, str) else decode(data)
    if text is None or "\0" in text:
        raise BadOdds(_NOT_TEXT)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
