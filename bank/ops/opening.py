"""Opening a database: a new one is created, and an old one backed up and migrated, once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from bank import ledger
from bank.ledger import Draft, EntryKind
from bank.ledger.entries import NO_HASH
from bank.ledger.journal import head
from bank.ops import schema
from bank.ops.backups import keep_backup
from bank.refusals import BooksSpoilt, TryAgain, UnusableDatabase
from bank.store import keys
from bank.store.bank_file import fault_in, has_vanished, loss_in, note_head, noted_number
from bank.store.engine import file_of, make_engine
from bank.store.models import Head, Night, Room
from bank.store.transactions import Store
from bank.store.trouble import cause_of

JOURNAL_FORMAT = 1
_REMEDY = (
    "Nothing has been changed. To restore a backup, start the bank from its icon or with "
    "`hooligan serve --open`, or run `hooligan restore FILE`."
)


def open_store(
    url: URL, now: datetime | None = None, folder: Path | None = None, *, to_read: bool = False
) -> Store:
    """Books that have shrunk open only `to_read`, since a new entry would hide the loss."""
    path = file_of(url)
    if path and (loss := loss_in(path)) and (has_vanished(path) or not to_read):
        raise BooksSpoilt(f"{loss} {_REMEDY}")
    store = Store(make_engine(url))
    with _explaining(store):
        _bring_up_to_date(store, now or datetime.now(UTC), folder)
        if path:
            store.watch_file(path)
            if not noted_number(path):
                with store.read() as session:
                    note_head(path, *head(session))
    return store


def open_for_play(url: URL, now: datetime, folder: Path) -> Store:
    """Finds now what would otherwise be found in the middle of the evening."""
    if (path := file_of(url)) and (fault := fault_in(path)):
        raise BooksSpoilt(f"{fault} {_REMEDY}")
    store = open_store(url, now, folder)
    with _explaining(store):
        store.require_healthy()
    return store


@contextmanager
def _explaining(store: Store) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        store.engine.dispose()
        if not isinstance(error, DBAPIError | TryAgain):
            raise
        place, cause = store.engine.url.set(query={}), cause_of(error.__cause__ or error)
        raise UnusableDatabase(f"Cannot open the database {place}: {cause}") from error


def _bring_up_to_date(store: Store, now: datetime, folder: Path | None = None) -> None:
    """`folder` is for the backup that comes before a migration."""

    def migrate(session: Session) -> None:
        connection = session.connection()
        schema.lock_schema(connection)
        if schema.is_current(connection):
            return
        if revision := schema.revision_of(connection):
            keep_backup(store, f"schema-{revision}", now, folder)
        schema.upgrade(connection)
        if revision is None:
            _open_books(session, now)
        # Imported only now: it loads NumPy, which an audit has no memory to spare for.
        from bank.tables.publishing import price_older_versions

        price_older_versions(session)

    with store.read() as session:
        if schema.is_current(session.connection()):
            return
    store.write(migrate)


def _open_books(session: Session, now: datetime) -> None:
    session.add_all([keys.new_bank(), Head(id=1, number=0, hash=NO_HASH, at=now)])
    session.add_all([Room(id=1, clocks_since=now, heartbeat=now), Night(id=1, after_entry=0)])
    session.flush()
    opening = {"format": JOURNAL_FORMAT, "public_key": keys.public_key(session)}
    ledger.lock(session, now).post(Draft(EntryKind.OPENED, data=opening), None)
