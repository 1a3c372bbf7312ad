"""Whole requests in and whole responses out, so that a slow client never holds a thread."""

import asyncio
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import Any

from bank.web.errors import PROBLEM_JSON, problem_document
from bank.web.factory import LARGEST_REQUEST

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Asgi = Callable[[Message, Receive, Send], Awaitable[None]]

SECONDS_OF_PATIENCE = 30
# A longer response waits on disk.
_PIECE = 256 * 1024


async def buffered(app: Asgi, scope: Message, receive: Receive, send: Send) -> None:
    try:
        async with asyncio.timeout(SECONDS_OF_PATIENCE):
            body = await _read_body(scope, receive)
    except TimeoutError:
        await refuse(send, HTTPStatus.REQUEST_TIMEOUT, "too_slow", "The request was too slow.")
        return
    if body is None:
        return

    async def replay() -> Message:
        return {"type": "http.request", "body": body}

    # Unbuffered, so that a full disk shows itself at a write and not later.
    with SpooledTemporaryFile(_PIECE, buffering=0) as spool:
        opening: list[Message] = []
        size = 0

        async def collect(message: Message) -> None:
            nonlocal size
            if message["type"] == "http.response.start":
                opening.append(message)
                return
            piece, is_whole = message.get("body", b""), spool.tell() == size
            size += len(piece)
            if is_whole:
                with suppress(OSError):
                    spool.write(piece)

        await app(scope, replay, collect)
        if spool.tell() == size:
            await _deliver(opening[0], spool, send)
        else:
            detail = "The bank's disk is full. Please try again."
            await refuse(send, HTTPStatus.SERVICE_UNAVAILABLE, "try_again", detail)


async def refuse(send: Send, status: HTTPStatus, code: str, detail: str) -> None:
    headers = [(b"connection", b"close"), (b"content-type", PROBLEM_JSON.encode())]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send(
        {"type": "http.response.body", "body": problem_document(status, code, detail).encode()}
    )


async def _deliver(opening: Message, spool: SpooledTemporaryFile[bytes], send: Send) -> None:
    """A client that stops reading is disconnected by `BoundedHttp`, which ends the wait."""
    size, more = spool.tell(), True
    spool.seek(0)
    await send(opening)
    while more:
        piece = spool.read(_PIECE)
        more = spool.tell() < size
        await send({"type": "http.response.body", "body": piece, "more_body": more})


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
