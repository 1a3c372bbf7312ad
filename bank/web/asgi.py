"""What the production server runs: Flask on a few threads, behind an event loop."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from flask import Flask

from bank.web.factory import LARGEST_REQUEST, create_app

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Asgi = Callable[[Message, Receive, Send], Awaitable[None]]

THREADS = 8
SECONDS_TO_SEND_A_BODY = 30


class Gateway:
    def __init__(self, app: Flask) -> None:
        self._flask = cast(Asgi, WSGIMiddleware(cast(Any, app), workers=THREADS))

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._request(scope, receive, send)

    async def _request(self, scope: Message, receive: Receive, send: Send) -> None:
        """The body is read here, so that a slow client never holds a thread."""
        try:
            async with asyncio.timeout(SECONDS_TO_SEND_A_BODY):
                body = await _read_body(scope, receive)
        except TimeoutError:
            await send({"type": "http.response.start", "status": 408, "headers": [_CLOSE]})
            await send({"type": "http.response.body"})
            return
        if body is None:
            return

        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        await self._flask(scope, replay, send)


_CLOSE = (b"connection", b"close")


async def _read_body(scope: Message, receive: Receive) -> bytes | None:
    """None if the client left. Of a body that is too large, Flask gets only the size to refuse."""
    headers = [header for header in scope["headers"] if header[0] != b"transfer-encoding"]
    declared = int(dict(headers).get(b"content-length", 0))
    body, more = bytearray(), True
    while more and max(declared, len(body)) <= LARGEST_REQUEST:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message.get("body", b"")
        more = message.get("more_body", False)
    if not declared:
        # Without a length, a chunked body would reach Flask empty.
        headers = [header for header in headers if header[0] != b"content-length"]
        headers.append((b"content-length", b"%d" % len(body)))
    scope["headers"] = headers
    return bytes(body)


def create_gateway() -> Gateway:
    """Each worker process calls this, and finds the bank through the environment."""
    return Gateway(create_app())
