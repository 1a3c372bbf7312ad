"""Replaying games in other processes, ahead of the checker.

A process says only whether a record is faultless. The checker replays any other itself, so its
findings are the same, and in the same order, however many processes there are.
"""

import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context, parent_process
from typing import Protocol, TypeVar

import orjson

from bank.fairness import check_record

# Starting processes takes longer than checking this many entries without them.
SMALL_JOURNAL = 2000
_PROCESSES = min(os.cpu_count() or 1, 4)
_BATCH_BYTES = 200_000


class _Entry(Protocol):
    @property
    def body(self) -> bytes: ...

    @property
    def record(self) -> bytes | None: ...


_E = TypeVar("_E", bound=_Entry)


def replayed_ahead(entries: Iterator[_E]) -> Iterator[tuple[_E, bool]]:
    """Each entry in order, and whether its record is already known to be faultless."""
    for entry in islice(entries, SMALL_JOURNAL):
        yield entry, False
    if (following := next(entries, None)) is not None:
        yield from _in_processes(_batches(chain([following], entries)))


def _in_processes(batches: Iterable[list[_E]]) -> Iterator[tuple[_E, bool]]:
    waiting: deque[tuple[list[_E], Future[list[bool]]]] = deque()
    # Spawned everywhere, as on Windows: a fork would share the database's connection.
    with ProcessPoolExecutor(_PROCESSES, get_context("spawn"), _end_with_the_parent) as pool:
        for batch in batches:
            waiting.append((batch, pool.submit(_replay, [entry.record for entry in batch])))
            if len(waiting) > 2 * _PROCESSES:
                oldest, verdicts = waiting.popleft()
                yield from zip(oldest, verdicts.result(), strict=True)
        for batch, verdicts in waiting:
            yield from zip(batch, verdicts.result(), strict=True)


def _batches(entries: Iterable[_E]) -> Iterator[list[_E]]:
    """By size, since one record may be a hundred times as long as another."""
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        size += len(entry.body) + len(entry.record or b"")
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _replay(records: list[bytes | None]) -> list[bool]:
    return [record is not None and _is_faultless(record) for record in records]


def _is_faultless(record: bytes) -> bool:
    try:
        return not check_record(orjson.loads(record))
    except Exception:
        # The checker will meet the same error, and knows which entry to blame.
        return False


def _end_with_the_parent() -> None:
    """Ctrl-C is for the parent to handle. If that is killed, its pool would wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := parent_process():

        def watch() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
