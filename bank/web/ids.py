"""Numbers in addresses."""

from flask import request
from werkzeug.routing import IntegerConverter

# Short enough for any database, so that a huge number is merely not found.
_DIGITS = 15
LARGEST_ID: int = 10**_DIGITS - 1


class IdConverter(IntegerConverter):
    regex = f"[0-9]{{1,{_DIGITS}}}"


def id_argument(name: str) -> int | None:
    text = request.args.get(name, "").strip()
    return int(text) if text.isascii() and text.isdecimal() and len(text) <= _DIGITS else None
