"""Server-sent events. A stream says only "version N" of its topic; the page then asks for HTML."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from sse_starlette import EventSourceResponse, ServerSentEvent

from bank.refusals import TooManyStreams
from bank.store.transactions import Store
from bank.tables.room import versions_of

# Changes made by other processes are noticed this often; this process's own, at once.
SECONDS_BETWEEN_LOOKS = 0.3
# However busy the room, the database is not asked more often than this.
SECONDS_OF_REST = 0.04
SECONDS_BETWEEN_PINGS = 10

MOST_FOR_ONE_BROWSER = 12
# A whole hall may share an address.
MOST_FOR_ONE_ADDRESS = 1000
MOST_IN_ALL = 5000

_log = logging.getLogger(__name__)


class Hub:
    """Watches the database for every topic that someone is listening to."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._versions: dict[str, str] = {}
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
            if self._listeners:
                self._publish(await asyncio.to_thread(self._look, list(self._listeners)))
                await asyncio.sleep(SECONDS_OF_REST)

    def _look(self, topics: list[str]) -> dict[str, str]:
        try:
            with self._store.read() as session:
                return versions_of(session, topics)
        except Exception as error:
            _log.debug("Live updates are waiting for the database: %s", type(error).__name__)
            return {}

    def _publish(self, versions: dict[str, str]) -> None:
        for topic, version in versions.items():
            if topic in self._listeners and self._versions.get(topic) != version:
                self._versions[topic] = version
                for listener in self._listeners[topic]:
                    listener.set()

    @contextmanager
    def stream(
        self, topic: str, address: str, browser: str | None
    ) -> Iterator[EventSourceResponse]:
        limits = {"all": MOST_IN_ALL, f"address {address}": MOST_FOR_ONE_ADDRESS}
        if browser:
            limits[f"browser {browser}"] = MOST_FOR_ONE_BROWSER
        if any(self._open[who] >= most for who, most in limits.items()):
            raise TooManyStreams("Too many live pages are open.")
        changed = asyncio.Event()
        self._open.update(list(limits))
        self._listeners[topic].add(changed)
        (changed if topic in self._versions else self._nudged).set()
        try:
            yield EventSourceResponse(
                self._events(topic, changed),
                ping=SECONDS_BETWEEN_PINGS,
                # A named event, since a page cannot see a comment and so could not miss one.
                ping_message_factory=lambda: ServerSentEvent("", event="ping"),
                send_timeout=SECONDS_BETWEEN_PINGS,
            )
        finally:
            for who in limits:
                self._open[who] -= 1
                if not self._open[who]:
                    del self._open[who]
            self._listeners[topic].remove(changed)
            if not self._listeners[topic]:
                del self._listeners[topic]
                self._versions.pop(topic, None)

    async def _events(self, topic: str, changed: asyncio.Event) -> AsyncIterator[bytes]:
        """Only the latest version is ever sent, so a slow listener builds up no backlog."""
        while True:
            await changed.wait()
            changed.clear()
            yield f"data: {self._versions[topic]}\n\n".encode()
