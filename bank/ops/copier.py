"""The backups that a running bank makes by itself: beside its books, and in a second place."""

import logging
import time
from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import select

from bank.accounts.people import has_banker
from bank.ledger import EntryKind
from bank.ledger.journal import head
from bank.ops.backups import back_up, backups_folder
from bank.ops.kept_backups import DURING_PLAY, backups_in, file_name, thin
from bank.ops.refuge import Refuge
from bank.ops.second_place import is_folder, second_place
from bank.refusals import BackupFailed
from bank.store.models import JournalEntry, Night
from bank.store.transactions import Store
from bank.tables.room import touch_room

BETWEEN_LOCAL_COPIES = timedelta(minutes=15)
# So that starting the bank again and again makes no pile of copies.
BEFORE_THE_FIRST_LOCAL_COPY = timedelta(minutes=1)
# With up to half a minute for the copying, the second place is never a whole minute behind.
BETWEEN_SECOND_COPIES = timedelta(seconds=20)
SECONDS_FOR_A_SECOND_COPY = 30
BETWEEN_TRIES = timedelta(seconds=20)
# Long enough to outlast a crash at closing time. An old backup that was deleted stays deleted.
OWED_FOR = timedelta(hours=24)

_LATEST_CLOSING = (
    select(Night.id, JournalEntry.at)
    .join(JournalEntry, JournalEntry.number == Night.closing_entry)
    .order_by(Night.id.desc())
    .limit(1)
)
_RESTORES = select(JournalEntry.at).where(JournalEntry.kind == EntryKind.RESTORE)

_log = logging.getLogger(__name__)


class Copier(ABC):
    """A chore. It goes by the books and the folder, so that several processes share the work."""

    def __init__(self) -> None:
        # For the banker, while copies are failing.
        self.trouble: str | None = None
        self._copied: object = None
        self._kept_night: Path | None = None
        self._failed: tuple[Path, datetime] | None = None

    @abstractmethod
    def _folder(self, store: Store) -> Path | None: ...

    @abstractmethod
    def _state(self, store: Store, last_entry: int) -> object:
        """A copy is worth making only when this has changed."""

    @abstractmethod
    def _is_due(self, since_the_last: timedelta, now: datetime) -> bool: ...

    def __call__(self, store: Store, now: datetime, *, at_once: bool = False) -> None:
        if store.file and store.file.is_gone:
            return
        was = self.trouble
        try:
            if folder := self._folder(store):
                self._keep_up(store, folder, now, at_once)
            else:
                self.trouble = None
        except BackupFailed as failure:
            self.trouble = failure.message
        if bool(self.trouble) != bool(was):
            _log.warning("%s", self.trouble or "Backups are no longer failing.")
            store.write(touch_room)

    def _keep_up(self, store: Store, folder: Path, now: datetime, at_once: bool) -> None:
        if (
            self._failed
            and self._failed[0] == folder
            and abs(now - self._failed[1]) < BETWEEN_TRIES
        ):
            return
        with store.read() as session:
            if not has_banker(session):
                return
            night, last_entry = session.execute(_LATEST_CLOSING).first(), head(session)[0]
        if night and now - night.at <= OWED_FOR:
            # Named for the closing, so that other workers and later starts find it made.
            path = folder / file_name(night.at, f"night-{night.id}")
            if path != self._kept_night:
                self._copy(store, path, now)
                self._kept_night = path
        state = folder, self._state(store, last_entry)
        if state == self._copied and not self.trouble:
            return
        ages = (abs(now - each.made_at) for each in backups_in(folder))
        if at_once or self.trouble or self._is_due(min(ages, default=timedelta.max), now):
            self._copy(store, folder / file_name(now, DURING_PLAY), now)
            self._copied = state

    def _copy(self, store: Store, path: Path, now: datetime) -> None:
        self._failed = path.parent, now
        with store.read() as session:
            restores = session.scalars(_RESTORES).all()
        try:
            if not path.exists():
                back_up(store, path)
        finally:
            thin(path.parent, now, restores)
        self._failed = self.trouble = None


class LocalCopier(Copier):
    def __init__(self, data_folder: Path) -> None:
        super().__init__()
        self._data_folder = data_folder
        self._began_at: datetime | None = None

    def _folder(self, store: Store) -> Path:
        return backups_folder(self._data_folder)

    def _state(self, store: Store, last_entry: int) -> object:
        return last_entry

    def _is_due(self, since_the_last: timedelta, now: datetime) -> bool:
        self._began_at = self._began_at or now
        has_settled = abs(now - self._began_at) >= BEFORE_THE_FIRST_LOCAL_COPY
        return has_settled and since_the_last >= BETWEEN_LOCAL_COPIES


class SecondCopier(Copier):
    def __init__(self, refuge: Refuge) -> None:
        super().__init__()
        self._refuge = refuge
        self.is_too_slow = False

    def _folder(self, store: Store) -> Path | None:
        """It is never made again: that could be on the wrong stick, or under no stick at all."""
        folder = second_place(self._refuge, store)
        self.is_too_slow &= folder is not None
        if folder and not is_folder(folder):
            self._failed = None
            raise BackupFailed(f"Backups cannot reach {folder.parent}. Is its stick plugged in?")
        return folder

    def _state(self, store: Store, last_entry: int) -> object:
        """Moves, PINs and seasons post no entry."""
        return last_entry, store.commits

    def _is_due(self, since_the_last: timedelta, now: datetime) -> bool:
        return since_the_last >= BETWEEN_SECOND_COPIES

    def _copy(self, store: Store, path: Path, now: datetime) -> None:
        began = time.monotonic()
        super()._copy(store, path, now)
        self.is_too_slow = time.monotonic() - began > SECONDS_FOR_A_SECOND_COPY
