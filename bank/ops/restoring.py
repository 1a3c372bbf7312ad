"""Putting a bank into an empty database: from a backup, or from SQLite to PostgreSQL."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, delete, inspect, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.audit.report import AuditReport, Progress
from bank.audit.stored import audit
from bank.games.finding import lock_game
from bank.games.settling import refund
from bank.ledger import Draft, EntryKind
from bank.ledger.journal import head
from bank.ops import schema
from bank.ops.backups import copy_sqlite
from bank.ops.copying import copy_bank
from bank.ops.opening import open_store
from bank.refusals import BankInUse, BankNotEmpty, BooksSpoilt, UnreadableFile, UnusableDatabase
from bank.store.bank_file import HEAD_FILE, damage_in, fault_in, note_head, set_aside
from bank.store.engine import DATABASE_FILE, file_of, make_engine, sqlite_url
from bank.store.models import (
    Account,
    Base,
    DeskRequest,
    Game,
    IdempotencyKey,
    Login,
    Status,
    Tablet,
)
from bank.store.transactions import Store


def restore(backup: Path, url: URL, now: datetime, progress: Progress | None = None) -> AuditReport:
    """Returns the backup's audit. Nothing is restored, or set aside, unless that is sound."""
    file = file_of(url)
    spoilt = file if file and fault_in(file) else None
    with _disposing(Store(make_engine(url))) as target:
        if not spoilt:
            with target.read() as session:
                _require_empty(session.connection())
        with _working_copy(backup, now) as copy:
            with copy.read() as session:
                report = audit(session, progress=progress)
            if report.is_sound:
                _break_with_the_past(copy, now)
                if spoilt:
                    set_aside(spoilt, now)
                _fill(target, copy)
    return report


def move(folder: Path, url: URL, now: datetime, progress: Progress | None = None) -> AuditReport:
    """Returns the audit of the bank in its new home, or of the old one if that is not sound.

    Nothing is voided, so games go on. The old file is renamed, so that the books cannot fork.
    """
    old = folder / DATABASE_FILE
    if not old.is_file():
        raise UnusableDatabase(f"There is no SQLite bank in {folder}.")
    if fault := fault_in(old):
        raise BooksSpoilt(fault)
    _require_unused(old)
    retired = old.rename(folder / f"moved-{now:%Y-%m-%d-%H%M%S}.db")
    is_moved = False
    try:
        with _disposing(Store(make_engine(url))) as target, _working_copy(retired, now) as copy:
            with copy.read() as session:
                report = audit(session, books_only=True, progress=progress)
            if not report.is_sound:
                return report
            _fill(target, copy)
            is_moved = True
            (folder / HEAD_FILE).unlink(missing_ok=True)
            with target.read() as session:
                return audit(session, progress=progress)
    finally:
        if not is_moved:
            retired.rename(old)


def _require_unused(path: Path) -> None:
    """SQLite leaves WAL mode only if no other program has the file open."""
    try:
        with closing(sqlite3.connect(path, timeout=1)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.OperationalError as error:
        raise BankInUse("The bank is in use. Stop its server, and try again.") from error


@contextmanager
def _disposing(store: Store) -> Iterator[Store]:
    try:
        yield store
    finally:
        store.engine.dispose()


@contextmanager
def _working_copy(backup: Path, now: datetime) -> Iterator[Store]:
    """Migrated if it is old. The backup itself is never changed."""
    with tempfile.TemporaryDirectory() as name:
        url = sqlite_url(Path(name))
        try:
            copy_sqlite(backup, Path(str(url.database)))
            with closing(sqlite3.connect(str(url.database))) as connection:
                connection.execute("SELECT version_num, hash FROM alembic_version, head")
                if damage := damage_in(connection, thoroughly=False):
                    raise sqlite3.DatabaseError(damage)
        except sqlite3.Error as error:
            raise UnreadableFile(f"{backup} is not a whole backup of a bank: {error}.") from error
        with _disposing(open_store(url, now)) as store:
            yield store


def _break_with_the_past(store: Store, now: datetime) -> None:
    """The dice of a game that was unfinished may since have been revealed, so none goes on."""

    def note(session: Session) -> list[int]:
        books = ledger.lock(session, now)
        books.post(Draft(EntryKind.RESTORE, data={"backup_ends": books.number}), None)
        for model in (Login, Tablet, IdempotencyKey, DeskRequest):
            session.execute(delete(model))
        session.execute(update(Account).values(code_hash=None))
        session.execute(delete(Game).where(Game.status == Status.GATHERING, Game.version == 0))
        unfinished = Game.status.in_((Status.GATHERING, Status.PLAYING))
        return list(session.scalars(select(Game.id).where(unfinished).order_by(Game.id)))

    def void(session: Session, game_id: int) -> None:
        refund(
            session, lock_game(session, game_id), "The bank was restored from a backup.", None, now
        )

    for game_id in store.write(note):
        store.write(partial(void, game_id=game_id))


def _require_empty(connection: Connection) -> None:
    """A bank that was opened but never set up holds nothing worth keeping."""
    schema.is_current(connection)
    if inspect(connection).has_table("accounts") and connection.scalar(select(Account.id).limit(1)):
        raise BankNotEmpty("There is already a bank here, with data. Use a new folder or database.")


def _fill(target: Store, source: Store) -> None:
    def replace(session: Session) -> None:
        connection = session.connection()
        schema.lock_schema(connection)
        _require_empty(connection)
        if schema.revision_of(connection):
            Base.metadata.drop_all(connection)
            connection.exec_driver_sql("DROP TABLE alembic_version")
        with source.read() as reading:
            copy_bank(reading.connection(), connection)

    target.write(replace)
    if file := file_of(target.engine.url):
        with source.read() as session:
            note_head(file, *head(session))
