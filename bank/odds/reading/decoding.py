"""From a file's bytes to its text, whichever editor saved it."""

import codecs

from bank.odds.limits import MAX_FILE_BYTES
from bank.refusals import BadOdds

_NOT_TEXT = "This is not a plain text file. Save the odds as CSV or TOML and try again."
_WORKBOOK = (
    "This is not a plain text file: it looks like a workbook or a document, such as .xlsx. "
    "Save the sheet as CSV, or copy its cells and paste them."
)
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DOCUMENT_MARKS = (b"%PDF-", b"{\\rtf")


def decode(data: bytes | str) -> str:
    """The text, with no byte-order mark and with plain line ends."""
    if isinstance(data, bytes) and data.startswith(_WORKBOOK_MARKS + _DOCUMENT_MARKS):
        raise BadOdds(_WORKBOOK)
    if len(data) > MAX_FILE_BYTES or (
        isinstance(data, str) and len(data.encode(errors="replace")) > MAX_FILE_BYTES
    ):
        raise BadOdds(f"An odds file may be at most {MAX_FILE_BYTES // 1024} KB.")
    text = data if isinstance(data, str) else _text_of(data)
    if "\0" in text:
        raise BadOdds(_NOT_TEXT)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _text_of(data: bytes) -> str:
    for encoding in _likely_encodings(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise BadOdds(_NOT_TEXT)


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ("utf-32",)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if data.startswith(codecs.BOM_UTF8):
        return ("utf-8",)
    # Without a mark, UTF-16 shows in the zero beside the first letter.
    if data[:1] == b"\0":
        return ("utf-16-be",)
    if data[1:2] == b"\0":
        return ("utf-16-le",)
    return ("utf-8", "cp1252")
