"""Watching over a SQLite bank's file while it is served."""

import logging
import sqlite3
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from bank.accounts.people import has_banker
from bank.ledger.journal import head
from bank.ops.backups import copy_from, write_copy
from bank.ops.kept_backups import file_name
from bank.ops.refuge import Note, Refuge
from bank.refusals import BackupFailed
from bank.store.bank_file import BankFile, last_number
from bank.store.engine import set_up_sqlite
from bank.store.transactions import Store
from bank.store.trouble import BOOKS_GONE

BETWEEN_CHECKPOINTS = timedelta(seconds=3)
RESCUE = "rescue"

_log = logging.getLogger(__name__)


class Watchman:
    """A chore. It holds a connection of its own, through which even a deleted file can be read."""

    def __init__(self, file: BankFile, refuge: Refuge) -> None:
        self._file, self._refuge = file, refuge
        self._lifeline = sqlite3.connect(file.path, check_same_thread=False)
        set_up_sqlite(self._lifeline)
        # SQLite opens the log only at the first read.
        self._lifeline.execute("SELECT number FROM head").fetchall()
        file.watch_log(True)
        self._checked_at: datetime | None = None
        self._has_tried_rescue = False

    def __call__(self, store: Store, now: datetime) -> None:
        if self._file.is_gone:
            if not self._has_tried_rescue:
                self._has_tried_rescue = True
                self._rescue(now)
        elif self._checked_at is None or abs(now - self._checked_at) >= BETWEEN_CHECKPOINTS:
            self._checked_at, self._has_tried_rescue = now, False
            # Left to itself, SQLite keeps up to 1,000 pages in its log alone.
            with suppress(sqlite3.OperationalError):
                self._lifeline.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            self._remember(store)

    def finish(self, store: Store, now: datetime) -> None:
        self._checked_at = None
        try:
            self(store, now)
        finally:
            self._file.watch_log(False)
            self._lifeline.close()

    def _remember(self, store: Store) -> None:
        """So that a new bank in this folder can say what was here before."""
        with suppress(OSError), store.read() as session:
            if has_banker(session):
                self._refuge.write(Note.LAST_ENTRY, str(head(session)[0]))
                self._refuge.write(Note.FAULT, "")

    def _rescue(self, now: datetime) -> None:
        try:
            path = self._refuge.make() / file_name(now, RESCUE)
            failure: object = write_copy(path, partial(copy_from, self._lifeline))
        except (OSError, BackupFailed) as error:
            failure = error
        if failure:
            _log.error("%s No rescue copy could be saved: %s", BOOKS_GONE, failure)
        else:
            with suppress(OSError):
                self._refuge.write(Note.LAST_ENTRY, str(last_number(path) or ""))
            _log.error("%s A rescue copy is at %s", BOOKS_GONE, path)
