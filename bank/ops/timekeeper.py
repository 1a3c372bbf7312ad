"""The threads in each process that run the clocks, tidy up and back up a closed night."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from bank.accounts.sign_in import forget_old_attempts
from bank.games.clock import beat, needs_heartbeat, overdue_games, run_out
from bank.ops.night_backups import NightBackups
from bank.refusals import TryAgain
from bank.store.idempotency import forget_old_keys
from bank.store.transactions import DATABASE_TROUBLE, Store

SECONDS_BETWEEN_TICKS = 0.5
TIDYING = timedelta(minutes=10)

_log = logging.getLogger(__name__)

Chore = Callable[[Store, datetime], None]


def tick(store: Store, now: datetime) -> None:
    with store.read() as session:
        is_beat_due = needs_heartbeat(session, now)
        overdue = overdue_games(session, now)
    if is_beat_due:
        # First, since it may find that the service was down and that nobody is late after all.
        store.write(partial(beat, now=now))
    for game_id in overdue:
        with _surviving(f"The clock of game {game_id}"):
            store.write_until_done(partial(run_out, game_id=game_id, now=now))


@contextmanager
def _surviving(what: str) -> Iterator[None]:
    """One failure must stop neither the other games' clocks nor the next tick."""
    try:
        yield
    except (TryAgain, *DATABASE_TROUBLE):
        _log.debug("%s is waiting for the database.", what)
    except Exception:
        _log.exception("%s failed.", what)


class Timekeeper:
    def __init__(self, store: Store, clock: Callable[[], datetime]) -> None:
        self.chores: list[Chore] = [tick, self._tidy]
        self._store, self._clock = store, clock
        self._tidied_at: datetime | None = None
        self._stopping = threading.Event()
        self._starting = threading.Lock()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        """Does nothing if it is running already."""
        with self._starting:
            if not self._threads:
                # Apart, since long work must not hold up the clocks.
                slow: list[Chore] = [NightBackups()]
                for name, chores in (("timekeeper", self.chores), ("slow chores", slow)):
                    thread = threading.Thread(None, self._run, name, [chores], daemon=True)
                    thread.start()
                    self._threads.append(thread)

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _run(self, chores: list[Chore]) -> None:
        while not self._stopping.wait(SECONDS_BETWEEN_TICKS):
            for chore in chores:
                with _surviving("The timekeeper"):
                    chore(self._store, self._clock())

    def _tidy(self, store: Store, now: datetime) -> None:
        if self._tidied_at is None or abs(now - self._tidied_at) > TIDYING:
            store.write(partial(forget_old_keys, now=now))
            store.write(partial(forget_old_attempts, now=now))
            self._tidied_at = now
