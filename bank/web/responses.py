"""Headers that every response carries, and responses that the browser saves."""

import json

from flask import Flask, Response

from bank.audit.receipts import receipt_for
from bank.web.context import reading

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    # Going back must show the game as it stands, and a shared laptop must keep no statement.
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def install(app: Flask) -> None:
    app.after_request(_add_headers)


def download(body: str | bytes, name: str, mimetype: str) -> Response:
    """The name is ours, never a user's text."""
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(body, mimetype=mimetype, headers=headers)


def receipt_download(number: int) -> Response:
    body = json.dumps(receipt_for(reading(), number), indent=2)
    return download(body, f"hooligan-receipt-{number}.json", "application/json")
