"""`serve --log-requests`. It names routes and never addresses, which can hold one-time codes."""

import logging
import time

from flask import Flask
from werkzeug.exceptions import HTTPException

from bank.web.server.buffering import Message, Send

log = logging.getLogger(__name__)


def logged(app: Flask, scope: Message, send: Send) -> Send:
    """The line is written as the answer begins, since a stream may last all night."""
    arrived = time.perf_counter()

    async def log_and_send(message: Message) -> None:
        if message["type"] == "http.response.start":
            log.info(
                "%s %s %s %d %.0f ms",
                scope["client"][0] if scope.get("client") else "-",
                scope["method"],
                _route(app, scope),
                message["status"],
                1000 * (time.perf_counter() - arrived),
            )
        await send(message)

    return log_and_send if log.isEnabledFor(logging.INFO) else send


def _route(app: Flask, scope: Message) -> str:
    try:
        rule, _values = app.url_map.bind("").match(scope["path"], scope["method"], return_rule=True)
    except HTTPException:
        # A mistyped link may still hold its code.
        return "-"
    return rule.rule
