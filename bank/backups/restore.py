"""Putting a bank into a database: from a backup, or from SQLite to PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, delete, inspect, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.audit.database import audit
from bank.audit.report import AuditReport, Progress
from bank.backups.choosing import Choice, whole_copy
from bank.backups.copies import Copy
from bank.backups.create import back_up, copy_bank, explaining, opened
from bank.backups.files import draft_in, work_folder
from bank.backups.going_back import pass_over
from bank.backups.history import Position, live_history
from bank.backups.places import (
    choose_stick,
    stick_folder_name,
)
from bank.games.settling import RESTORED, refund
from bank.games.storing import lock_game
from bank.ledger import Draft, EntryKind
from bank.ledger.journal import head
from bank.refusals import (
    BankInUse,
    BankNotEmpty,
    BooksSpoilt,
    UnusableDatabase,
)
from bank.seasons.counting import recount_seasons
from bank.store import schema
from bank.store.bank_file import (
    HEAD_FILE,
    aside_folder,
    fault_in,
    loss_in,
    note_head,
    set_aside,
)
from bank.store.engine import DATABASE_FILE, file_of
from bank.store.models import (
    Account,
    Base,
    Code,
    DeskRequest,
    Game,
    Head,
    IdempotencyKey,
    Login,
    Purpose,
    Status,
    Tablet,
)
from bank.store.settings import public_key
from bank.store.transactions import Store

_NOT_EMPTY = "There is already a bank here, with data. Use a new folder or database."


def restore(
    choice: Choice,
    url: URL,
    data_folder: Path,
    now: datetime,
    progress: Progress | None = None,
    *,
    replace: bool = False,
) -> AuditReport:
    """Returns the backup's audit. Nothing is restored, or set aside, unless that is sound.

    A bank that is there makes way if it has gone back, is spoilt, or is to be replaced.
    """
    file = file_of(url)
    spoilt = file if file and fault_in(file) else None
    with opened(url) as target:
        others = list(choice.others)
        if not spoilt:
            with target.read() as session:
                if _holds_a_bank(session.connection()):
                    there = live_history(session)
                    replace = replace or any(map(there.is_behind, others))
                    if not (replace or (file and loss_in(file))):
                        raise BankNotEmpty(_NOT_EMPTY)
                    replace, others = True, [*others, there.position]
        with _working_copy(choice.copy, data_folder) as copy:
            with copy.read() as session:
                report = audit(session, progress=progress)
            if report.is_sound:
                _break_with_the_past(copy, choice.copy.path.parent, others, now)
                if spoilt:
                    set_aside(spoilt, now)
                _fill(target, copy, data_folder if replace else None, now)
    return report


def what_is_restored(choice: Choice) -> list[str]:
    books = choice.copy.summary
    until = books.last_change.astimezone(books.zone)
    return [
        *choice.problems[:3],
        f"The books of {books.name} reach {until:%A} {until.day} {until:%B %Y, %H:%M}, with "
        f"{books.position.entries:,} entries that pass their audit.",
        "Anything done after that is missing, so do it again: buy-ins and cash-outs, players' "
        "breaks and limits, new PINs and passwords, and adding or removing staff.",
        "Unfinished games were voided and their fees returned. Everyone must sign in again. "
        "Members' unused cards are stopped until the banker allows them.",
    ]


def move(folder: Path, url: URL, now: datetime, progress: Progress | None = None) -> AuditReport:
    """Returns the audit of the bank in its new home, or of the old one if that is not sound.

    Nothing is voided, so games go on. The old file is renamed, so that the books cannot fork.
    """
    old = folder / DATABASE_FILE
    if not old.is_file():
        raise UnusableDatabase(f"There is no SQLite bank in {folder}.")
    if fault := fault_in(old) or loss_in(old):
        raise BooksSpoilt(fault)
    _require_unused(old)
    retired = old.rename(folder / f"moved-{now:%Y-%m-%d-%H%M%S}.db")
    is_moved = False
    try:
        with opened(url) as target, _working_copy(whole_copy(retired, []), folder) as copy:
            with copy.read() as session:
                report = audit(session, books_only=True, progress=progress)
            if not report.is_sound:
                return report
            _fill(target, copy, None, now)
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
def _working_copy(backup: Copy, data_folder: Path) -> Iterator[Store]:
    """Migrated if it is old. The backup itself is never changed."""
    with (
        explaining(f"Cannot restore in {data_folder}"),
        draft_in(work_folder(data_folder)) as draft,
    ):
        backup.write_to(draft)
        with opened(draft) as store:
            store.rebuild(migrate)
            yield store


def migrate(session: Session) -> None:
    if not schema.is_current(session.connection()):
        schema.upgrade(session.connection())
        # Imported only now: it loads NumPy, which an audit has no memory to spare for.
        from bank.tables.publishing import price_older_versions

        price_older_versions(session)
        # An older release may have counted other games.
        recount_seasons(session)


def _break_with_the_past(
    store: Store, came_from: Path, others: list[Position], now: datetime
) -> None:
    """The dice of a game that was unfinished may since have been revealed, so none goes on."""

    def note(session: Session) -> list[int]:
        books = ledger.lock(session, now)
        books.post(Draft(EntryKind.RESTORE, data={"backup_ends": books.number}), None)
        for model in (Login, Tablet, IdempotencyKey, DeskRequest):
            session.execute(delete(model))
        session.execute(delete(Code).where(Code.purpose != Purpose.CARD))
        # Since the backup, a card may have been revoked, or its member may have chosen a PIN.
        session.execute(update(Code).where(~Code.is_spent).values(is_stopped=True))
        if came_from.name == stick_folder_name(public_key(session)):
            choose_stick(session, came_from.absolute())
        session.execute(delete(Game).where(Game.status == Status.GATHERING, Game.version == 0))
        unfinished = Game.status.in_((Status.GATHERING, Status.PLAYING))
        return list(session.scalars(select(Game.id).where(unfinished).order_by(Game.id)))

    def void(session: Session, game_id: int) -> None:
        refund(session, lock_game(session, game_id), RESTORED, None, now)

    store.write(partial(pass_over, positions=others, now=now))
    for game_id in store.write(note):
        store.write(partial(void, game_id=game_id))


def _holds_a_bank(connection: Connection) -> bool:
    """A bank that was opened but never set up holds nothing worth keeping."""
    schema.is_current(connection)
    has_accounts = inspect(connection).has_table("accounts")
    return has_accounts and connection.scalar(select(Account.id).limit(1)) is not None


def _fill(target: Store, source: Store, aside_in: Path | None, now: datetime) -> None:
    """In one transaction, so that a kill leaves the old books or the new."""

    def replace(session: Session) -> None:
        connection = session.connection()
        schema.lock_schema(connection)
        if _holds_a_bank(connection):
            if not aside_in:
                raise BankNotEmpty(_NOT_EMPTY)
            # Nothing may be posted between the copy that is set aside and the end of these books.
            connection.execute(select(Head.id).with_for_update())
            back_up(target, aside_folder(aside_in, now) / DATABASE_FILE)
        if schema.revision_of(connection):
            # An older schema has tables that the models no longer know.
            schema.upgrade(connection)
            Base.metadata.drop_all(connection)
            connection.exec_driver_sql("DROP TABLE alembic_version")
        with source.read() as reading:
            copy_bank(reading.connection(), connection)

    target.rebuild(replace)
    if file := file_of(target.engine.url):
        with source.read() as session:
            note_head(file, *head(session))
