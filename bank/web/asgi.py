"""What the production server runs: Flask on a few threads, behind an event loop."""

import asyncio
import re
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from flask import Flask
from werkzeug.http import parse_cookie

from bank.refusals import TooManyStreams
from bank.tables.room import TOPIC
from bank.web.context import service
from bank.web.factory import LARGEST_REQUEST, create_app
from bank.web.streams import Hub

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Asgi = Callable[[Message, Receive, Send], Awaitable[None]]

THREADS = 8
SECONDS_TO_SEND_A_BODY = 30

_STREAM = re.compile(f"/events/({TOPIC.pattern})")


class Gateway:
    def __init__(self, app: Flask) -> None:
        self._flask = cast(Asgi, WSGIMiddleware(cast(Any, app), workers=THREADS))
        self._service = service(app)
        self._cookie = app.config["SESSION_COOKIE_NAME"]
        self._hub = Hub(self._service.store)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["method"] == "GET" and (stream := _STREAM.fullmatch(scope["path"])):
            await self._stream(stream[1], scope, receive, send)
        else:
            await self._request(scope, receive, send)
            if scope["method"] != "GET":
                self._hub.nudge()

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        self._service.timekeeper.start()
        watching = asyncio.create_task(self._hub.watch())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        watching.cancel()
        await asyncio.to_thread(self._service.timekeeper.stop)
        self._service.store.engine.dispose()
        await send({"type": "lifespan.shutdown.complete"})

    async def _stream(self, topic: str, scope: Message, receive: Receive, send: Send) -> None:
        cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
        address = scope["client"][0] if scope.get("client") else ""
        try:
            # A listener that has stopped reading times out, and is simply dropped.
            with (
                suppress(TimeoutError),
                self._hub.stream(topic, address, cookies.get(self._cookie)) as response,
            ):
                await response(scope, receive, send)
        except TooManyStreams as refusal:
            await _refuse(send, HTTPStatus.TOO_MANY_REQUESTS, refusal.message)

    async def _request(self, scope: Message, receive: Receive, send: Send) -> None:
        """The body is read here, so that a slow client never holds a thread."""
        try:
            async with asyncio.timeout(SECONDS_TO_SEND_A_BODY):
                body = await _read_body(scope, receive)
        except TimeoutError:
            await _refuse(send, HTTPStatus.REQUEST_TIMEOUT, "The request took too long to arrive.")
            return
        if body is None:
            return

        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        await self._flask(scope, replay, send)


async def _refuse(send: Send, status: HTTPStatus, message: str) -> None:
    headers = [(b"connection", b"close"), (b"content-type", b"text/plain")]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": message.encode()})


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
