"""Server-sent events. A stream gives its topic's version, and a page that is behind fetches itself.

Those who are waiting in a game or watching it are first sent the parts that changed, which bring
them up to that version with no request. Each part is whole, so a missed one does no harm.
"""

import asyncio
import json
import logging
import random
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError
from sse_starlette import EventSourceResponse, ServerSentEvent

from bank.accounts import Person
from bank.accounts.logins import holder_of
from bank.games.storing import get_game
from bank.games.topics import is_for, versions_of
from bank.refusals import NotFound, TooManyStreams, TryAgain
from bank.web.auth import login_in
from bank.web.context import reading
from bank.web.languages import in_language
from bank.web.views.shared_parts import draw_for

# Changes made by other processes are noticed this often; this process's own, at once.
SECONDS_BETWEEN_LOOKS = 0.3
# However busy the room, the database is not asked more often than this.
SECONDS_OF_REST = 0.04
# The more there is to look at, the longer the rest: this many times the look.
REST_TO_WORK = 12
# These change many times a second in a full hall, which is faster than anyone reads.
SECONDS_BETWEEN_NEWS = {"sheets": 4.0, "jackpots": 4.0, "board": 0.7, "lobby": 1.0, "room": 1.0}
# When a big game ends, everyone has a page to fetch. Past the first few, they are told in turn.
TOLD_AT_ONCE, SECONDS_APART, SECONDS_TO_TELL_ALL = 12, 0.05, 5.0
SECONDS_BETWEEN_PINGS = 10

MOST_FOR_ONE_BROWSER = 12
# A whole hall may share an address.
MOST_FOR_ONE_ADDRESS = 1000
MOST_IN_ALL = 5000

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Listener:
    subjects: list[str]
    # The token of whoever was signed in. Without one, only public versions are sent.
    login: str | None
    # Of its page.
    language: str
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    part: bytes = b""
    # None until its right to listen has been looked up.
    is_allowed: bool | None = None


@dataclass
class News:
    versions: dict[str, str] = field(default_factory=dict)
    parts: dict[Listener, bytes] = field(default_factory=dict)
    allowed: dict[Listener, bool] = field(default_factory=dict)


class Hub:
    """Watches the database for every subject that someone is listening to."""

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._listeners: defaultdict[str, set[Listener]] = defaultdict(set)
        self._new: set[Listener] = set()
        self._versions: dict[str, str] = {}
        self._quiet_until: dict[str, float] = {}
        self._open: Counter[str] = Counter()
        self._nudged = asyncio.Event()

    def nudge(self) -> None:
        if self._listeners:
            self._nudged.set()

    async def watch(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._nudged.wait(), SECONDS_BETWEEN_LOOKS)
            self._nudged.clear()
            began = time.monotonic()
            due = {
                subject: list(listeners)
                for subject, listeners in self._listeners.items()
                if began >= self._quiet_until.get(subject, 0)
            }
            if due or self._new:
                self._publish(await asyncio.to_thread(self._look, due, list(self._new)))
                rest = REST_TO_WORK * (time.monotonic() - began)
                await asyncio.sleep(min(max(SECONDS_OF_REST, rest), SECONDS_BETWEEN_LOOKS))

    def _look(self, due: dict[str, list[Listener]], new: list[Listener]) -> News:
        """In one snapshot, so a part is of its version, and only what is stored is shown."""
        news = News()
        try:
            with self._app.app_context():
                self._viewers(new, news)
                for subject, version in versions_of(reading(), due).items():
                    if version != self._versions.get(subject):
                        viewers = self._viewers(due[subject], news)
                        news.versions[subject] = version
                        # What only one person would see is no cheaper to send than to fetch.
                        if subject in self._versions and len(viewers) > 1:
                            self._draw(subject, viewers, news)
        except (TryAgain, SQLAlchemyError) as error:
            _log.debug("Live updates are waiting for the database: %s", type(error).__name__)
        except Exception:
            _log.exception("A live update failed.")
        return news

    def _viewers(self, listeners: list[Listener], news: News) -> dict[Listener, Person | None]:
        """Looked up before anything is said, so a stream ends with the sign-in that began it."""
        viewers = {}
        for listener in listeners:
            viewer = holder_of(reading(), listener.login) if listener.login else None
            is_theirs = all(is_for(each, viewer) for each in listener.subjects)
            news.allowed[listener] = is_theirs and bool(viewer) == bool(listener.login)
            if news.allowed[listener]:
                viewers[listener] = viewer
        return viewers

    def _draw(self, subject: str, viewers: dict[Listener, Person | None], news: News) -> None:
        family, _, game_id = subject.partition("-")
        if family not in ("game", "sheets") or not any(viewers.values()):
            return
        with suppress(NotFound), self._app.test_request_context():
            game, quoted, drawn = get_game(reading(), int(game_id)), cache(json.dumps), {}
            for language in {listener.language for listener in viewers}:
                readers = [
                    who for each, who in viewers.items() if who and each.language == language
                ]
                with in_language(language):
                    drawn[language] = draw_for(game, readers)
            for listener, viewer in viewers.items():
                if viewer and (part := drawn[listener.language].get(viewer)):
                    place, version = listener.subjects.index(subject), news.versions[subject]
                    data = f'[{place},"{version}",{quoted(part)}]'
                    news.parts[listener] = f"event: part\ndata: {data}\n\n".encode()

    def _publish(self, news: News) -> None:
        behind: set[Listener] = set()
        for subject in news.versions.keys() & self._listeners.keys():
            listeners = self._listeners[subject]
            if subject in self._versions:
                wait = SECONDS_BETWEEN_NEWS.get(subject.partition("-")[0], 0)
                self._quiet_until[subject] = time.monotonic() + wait
                behind |= listeners - news.parts.keys()
            else:
                for listener in listeners:
                    listener.woken.set()
            self._versions[subject] = news.versions[subject]
        for listener, is_allowed in news.allowed.items():
            if is_allowed != listener.is_allowed:
                listener.is_allowed = is_allowed
                listener.woken.set()
                self._new.discard(listener)
        for listener, part in news.parts.items():
            listener.part = part
            listener.woken.set()
        self._tell_in_turn(behind)

    def _tell_in_turn(self, listeners: set[Listener]) -> None:
        """Those in a small game go first, since it may be their turn."""
        order = sorted(listeners, key=lambda it: (it.subjects[0][:4] != "game", random.random()))
        apart = min(SECONDS_APART, SECONDS_TO_TELL_ALL / max(len(order), 1))
        for place, listener in enumerate(order, -TOLD_AT_ONCE):
            asyncio.get_running_loop().call_later(max(place, 0) * apart, listener.woken.set)

    @contextmanager
    def stream(
        self, topic: str, address: str, browser: str | None, language: str
    ) -> Iterator[EventSourceResponse]:
        """`browser` is its session cookie."""
        limits = {"all": MOST_IN_ALL, f"address {address}": MOST_FOR_ONE_ADDRESS}
        if browser:
            limits[f"browser {browser}"] = MOST_FOR_ONE_BROWSER
        if any(self._open[who] >= most for who, most in limits.items()):
            raise TooManyStreams("Too many live pages are open.")
        listener = Listener(topic.split(","), login_in(self._app, browser), language)
        self._open.update(list(limits))
        for subject in listener.subjects:
            self._listeners[subject].add(listener)
        self._new.add(listener)
        self._nudged.set()
        try:
            yield EventSourceResponse(
                self._events(listener),
                ping=SECONDS_BETWEEN_PINGS,
                # A named event, since a page cannot see a comment and so could not miss one.
                ping_message_factory=lambda: ServerSentEvent("", event="ping"),
                send_timeout=SECONDS_BETWEEN_PINGS,
            )
        finally:
            self._new.discard(listener)
            for who in limits:
                self._open[who] -= 1
                if not self._open[who]:
                    del self._open[who]
            for subject in set(listener.subjects):
                self._listeners[subject].remove(listener)
                if not self._listeners[subject]:
                    del self._listeners[subject]
                    self._versions.pop(subject, None)
                    self._quiet_until.pop(subject, None)

    async def _events(self, listener: Listener) -> AsyncIterator[bytes]:
        """Only the latest is ever sent, so a slow listener builds up no backlog."""
        told = ""
        while listener.is_allowed is not False:
            await listener.woken.wait()
            listener.woken.clear()
            if listener.is_allowed and all(each in self._versions for each in listener.subjects):
                version = ",".join(self._versions[subject] for subject in listener.subjects)
                part, listener.part = listener.part, b""
                if version != told:
                    told = version
                    yield part + f"data: {version}\n\n".encode()
