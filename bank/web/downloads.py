"""Responses that the browser saves."""

import json

from flask import Response

from bank.audit.receipts import receipt_for
from bank.web.context import reading


def download(body: str | bytes, name: str, mimetype: str) -> Response:
    """The name is ours, never a user's text."""
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(body, mimetype=mimetype, headers=headers)


def receipt_download(number: int) -> Response:
    body = json.dumps(receipt_for(reading(), number), indent=2)
    return download(body, f"hooligan-receipt-{number}.json", "application/json")
