"""How large a request may be."""

from flask import Flask, request

from bank.cashier.roster import LARGEST_FILE

LARGEST_REQUEST = 256 * 1024
ROSTER_PATH = "/members/import"
# With room to spare, so that a list just too long is refused on its own page, and not lost.
_LARGEST_WITH_A_ROSTER = 2 * LARGEST_FILE


def largest_request(path: str) -> int:
    return _LARGEST_WITH_A_ROSTER if path.startswith(ROSTER_PATH) else LARGEST_REQUEST


def too_large(path: str) -> str:
    if path.startswith(ROSTER_PATH):
        return f"A roster may be at most {LARGEST_FILE // 1024:,} KB. Import it in parts."
    return f"That is more than the bank accepts in one request ({LARGEST_REQUEST // 1024} KB)."


def _limit() -> None:
    request.max_content_length = request.max_form_memory_size = largest_request(request.path)


def install(app: Flask) -> None:
    """Before anything that reads a form."""
    app.before_request(_limit)
