"""The backup that follows the closing of a night."""

import logging
from datetime import datetime, timedelta

from sqlalchemy import select

from bank.ops.backups import keep_backup
from bank.refusals import BackupFailed
from bank.store.models import JournalEntry, Night
from bank.store.transactions import Store

# Long enough to outlast a crash at closing time. An old backup that was deleted stays deleted.
OWED_FOR = timedelta(hours=24)
BETWEEN_TRIES = timedelta(minutes=1)

_LATEST_CLOSING = (
    select(Night.id, JournalEntry.at)
    .join(JournalEntry, JournalEntry.number == Night.closing_entry)
    .order_by(Night.id.desc())
    .limit(1)
)

_log = logging.getLogger(__name__)


class NightBackups:
    """A chore. It goes by the books, so every host keeps a copy, whichever closed the night."""

    def __init__(self) -> None:
        self._kept: int | None = None
        self._failed_at: datetime | None = None

    def __call__(self, store: Store, now: datetime) -> None:
        if self._failed_at and abs(now - self._failed_at) < BETWEEN_TRIES:
            return
        with store.read() as session:
            night = session.execute(_LATEST_CLOSING).first()
        if night is None or night.id == self._kept or now - night.at > OWED_FOR:
            return
        try:
            # Named for the closing, so that other workers and later starts find it made.
            keep_backup(store, f"night-{night.id}", night.at)
            self._kept = night.id
        except BackupFailed as failure:
            _log.warning("%s It will be tried again in a minute.", failure.message)
            self._failed_at = now
