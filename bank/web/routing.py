"""Numbers in addresses."""

from flask import request
from werkzeug.routing import IntegerConverter


class IdConverter(IntegerConverter):
    """Short enough for any database, so that a huge number is merely not found."""

    regex = r"[0-9]{1,15}"


def id_argument(name: str) -> int | None:
    text = request.args.get(name, "").strip()
    return int(text) if text.isascii() and text.isdecimal() and len(text) <= 15 else None
