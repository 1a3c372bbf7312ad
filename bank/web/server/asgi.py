"""What the production server runs: Flask on a few threads, behind an event loop."""

import asyncio
import gc
import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from urllib.parse import parse_qsl

from flask import Flask
from werkzeug.http import parse_cookie

from bank.games.topics import TOPIC
from bank.refusals import TooManyStreams
from bank.web.context import service
from bank.web.factory import create_app
from bank.web.languages import language_names
from bank.web.limits import largest_request
from bank.web.server.buffering import Message, Receive, Send, buffered, refuse
from bank.web.server.request_log import logged
from bank.web.server.streams import Hub
from bank.words import ENGLISH

THREADS = 6

# Brief requests, which a hall makes all night. Python runs one thread at a time, so more threads
# for them would only add the cost of switching.
_PLAY = re.compile(r"(/api/v1)?/(games|lobby|tables|tablet|news|receipt|version|board)\b")
# Hashing is slow on purpose, so a queue at the door would otherwise take every thread.
_DOOR = re.compile(r"/(sign-up|sign-in|code|card|password|api/v1/(accounts|tokens))$")
_STREAM = re.compile(f"/events/({TOPIC.pattern})")


class Gateway:
    def __init__(self, app: Flask) -> None:
        self._flask, self._service = app, service(app)
        # With PostgreSQL, some are always waiting for an answer.
        self._play = ThreadPoolExecutor(2 if self._service.store.is_sqlite else 4, "play")
        self._door = ThreadPoolExecutor(1, "door")
        self._others = ThreadPoolExecutor(THREADS, "request")
        self._hub = Hub(app)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        send = logged(self._flask, scope, send)
        if scope["method"] == "GET" and (stream := _STREAM.fullmatch(scope["path"])):
            await self._stream(stream[1], scope, receive, send)
        else:
            threads = self._threads_for(scope["path"])
            largest = largest_request(self._flask, scope["path"])
            await buffered(self._flask, threads, largest, scope, receive, send)
            if scope["method"] != "GET":
                self._hub.nudge()

    def _threads_for(self, path: str) -> ThreadPoolExecutor:
        return (
            self._play if _PLAY.match(path) else self._door if _DOOR.match(path) else self._others
        )

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        # What start-up built lasts for good, and looking through it again would stall every thread.
        gc.collect()
        gc.freeze()
        # Young objects often, so that each pause is short, and all of them seldom.
        gc.set_threshold(1500, 3, 1000)
        self._service.scheduler.start()
        watching = asyncio.create_task(self._hub.watch())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        watching.cancel()
        await asyncio.to_thread(self._service.scheduler.stop)
        self._service.store.engine.dispose()
        await send({"type": "lifespan.shutdown.complete"})

    async def _stream(self, topic: str, scope: Message, receive: Receive, send: Send) -> None:
        cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
        cookie = cookies.get(self._flask.config["SESSION_COOKIE_NAME"])
        address = scope["client"][0] if scope.get("client") else ""
        asked = dict(parse_qsl(scope["query_string"].decode("latin-1"))).get("language", "")
        language = code if (code := asked.replace("-", "_")) in language_names() else ENGLISH.code
        try:
            # A listener that has stopped reading times out, and is simply dropped.
            with (
                suppress(TimeoutError),
                self._hub.stream(topic, address, cookie, language) as response,
            ):
                await response(scope, receive, send)
        except TooManyStreams as refusal:
            await refuse(send, HTTPStatus.TOO_MANY_REQUESTS, refusal.code, refusal.message)


def create_gateway() -> Gateway:
    """Each worker process calls this, and finds the bank through the environment."""
    app = create_app()
    service(app).stop = partial(os.kill, os.getppid(), signal.SIGTERM)
    return Gateway(app)
