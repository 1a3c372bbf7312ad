"""Opening a database: a new one is created, and an old one backed up and migrated, once."""

from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from bank import ledger
from bank.ledger import Draft, EntryKind
from bank.ledger.entries import NO_HASH
from bank.ops import schema
from bank.ops.backups import keep_backup
from bank.refusals import TryAgain, UnusableDatabase
from bank.store import keys
from bank.store.engine import make_engine
from bank.store.models import Head, Night, Room
from bank.store.transactions import Store

JOURNAL_FORMAT = 1


def open_store(url: URL, now: datetime | None = None, folder: Path | None = None) -> Store:
    store = Store(make_engine(url))
    try:
        _bring_up_to_date(store, now or datetime.now(UTC), folder)
    except BaseException:
        store.engine.dispose()
        raise
    return store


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

    try:
        with store.read() as session:
            if schema.is_current(session.connection()):
                return
        store.write(migrate)
    except (DBAPIError, TryAgain) as error:
        failure = error if isinstance(error, DBAPIError) else error.__cause__
        cause = str(getattr(failure, "orig", failure)).splitlines()[0]
        place = store.engine.url.set(query={})
        raise UnusableDatabase(f"Cannot open the database {place}: {cause}") from error


def _open_books(session: Session, now: datetime) -> None:
    session.add_all([keys.new_bank(), Head(id=1, number=0, hash=NO_HASH, at=now)])
    session.add_all([Room(id=1, clocks_since=now, heartbeat=now), Night(id=1, after_entry=0)])
    session.flush()
    opening = {"format": JOURNAL_FORMAT, "public_key": keys.public_key(session)}
    ledger.lock(session, now).post(Draft(EntryKind.OPENED, data=opening), None)
