"""How large a request may be, and the numbers in its address."""

import hmac

from flask import Flask, current_app, request
from werkzeug.routing import IntegerConverter

from bank.members.reading import LARGEST_FILE
from bank.web.context import service
from bank.words import _

LARGEST_REQUEST = 256 * 1024
LARGEST_UPLOADED_BACKUP = 100 * 1024**2
ROSTER_PATH = "/members/import"
RESTORE_PATH = "/set-up/{}/restore"
BANKERS_UPLOAD_PATH = "/house/backups/restore/{}"
# With room to spare, so that a list just too long is refused on its own page, and not lost.
_LARGEST_WITH_A_ROSTER = 2 * LARGEST_FILE


def _is_for_restoring(app: Flask, path: str) -> bool:
    """Only someone with the set-up link, or a banker's page, may make the server hold that much."""
    bank, asked = service(app), path.encode(errors="replace")
    tokens = {RESTORE_PATH: bank.setup_token, BANKERS_UPLOAD_PATH: bank.upload_token}
    return any(
        token and hmac.compare_digest(asked, route.format(token).encode())
        for route, token in tokens.items()
    )


def largest_request(app: Flask, path: str) -> int:
    if _is_for_restoring(app, path):
        return LARGEST_UPLOADED_BACKUP
    return _LARGEST_WITH_A_ROSTER if path.startswith(ROSTER_PATH) else LARGEST_REQUEST


def too_large(path: str) -> str:
    if _is_for_restoring(current_app, path):
        most = LARGEST_UPLOADED_BACKUP // 1024**2
        return f"A backup of over {most} MB cannot be sent. Go back, and type where it is instead."
    if path.startswith(ROSTER_PATH):
        return f"A list may be at most {LARGEST_FILE // 1024:,} KB. Import it in parts."
    return _(
        "That is more than the bank accepts in one request (%(size)s KB).",
        size=LARGEST_REQUEST // 1024,
    )


def _limit() -> None:
    largest = largest_request(current_app, request.path)
    request.max_content_length = request.max_form_memory_size = largest


def install(app: Flask) -> None:
    """Before anything that reads a form."""
    app.before_request(_limit)


# Short enough for any database, so that a huge number is merely not found.
_DIGITS = 15
LARGEST_ID: int = 10**_DIGITS - 1


class IdConverter(IntegerConverter):
    regex = f"[0-9]{{1,{_DIGITS}}}"


def id_argument(name: str) -> int | None:
    text = request.args.get(name, "").strip()
    return int(text) if text.isascii() and text.isdecimal() and len(text) <= _DIGITS else None
