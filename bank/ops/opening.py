"""Opening a database: a new one is created and an old one migrated, once."""

from datetime import UTC, datetime

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from bank import ledger
from bank.ledger import Draft, EntryKind
from bank.ledger.entries import NO_HASH
from bank.refusals import TryAgain, UnusableDatabase
from bank.store import keys
from bank.store.engine import make_engine
from bank.store.models import Bank, Head, Night, Room
from bank.store.resources import resource_folder
from bank.store.transactions import Store

JOURNAL_FORMAT = 1
# Any number will do, so long as every host uses the same one.
_MIGRATION_LOCK = 0x486F6F6C


def open_store(url: URL, now: datetime | None = None) -> Store:
    store = Store(make_engine(url))
    bring_up_to_date(store, now)
    return store


def bring_up_to_date(store: Store, now: datetime | None = None) -> None:
    try:
        with store.read() as session:
            if _is_current(session.connection()):
                return
        store.write(lambda session: _migrate(session, now or datetime.now(UTC)))
    except (DBAPIError, TryAgain) as error:
        failure = error if isinstance(error, DBAPIError) else error.__cause__
        cause = str(getattr(failure, "orig", failure)).splitlines()[0]
        raise UnusableDatabase(f"Cannot open the database {store.engine.url}: {cause}") from error


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(resource_folder("migrations")).replace("%", "%%"))
    return config


def _is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise UnusableDatabase(
            f"This database was made by a newer Hooligan Bank (schema {revision}). "
            "It has not been touched; upgrade the program to open it."
        )
    return revision == scripts.get_current_head()


def _migrate(session: Session, now: datetime) -> None:
    connection = session.connection()
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if _is_current(connection):
        return
    command.upgrade(alembic_config(connection), "head")
    if session.get(Bank, 1) is None:
        _open_books(session, now)


def _open_books(session: Session, now: datetime) -> None:
    session.add_all([keys.new_bank(), Head(id=1, number=0, hash=NO_HASH, at=now)])
    session.add_all([Room(id=1, clocks_since=now, heartbeat=now), Night(id=1, after_entry=0)])
    session.flush()
    opening = {"format": JOURNAL_FORMAT, "public_key": keys.public_key(session)}
    ledger.lock(session, now).post(Draft(EntryKind.OPENED, data=opening), None)
