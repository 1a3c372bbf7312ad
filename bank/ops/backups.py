"""Making a backup. Whichever database a bank uses, its backup is one SQLite file."""

import os
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path, PurePath

from sqlalchemy.exc import DBAPIError

from bank.ops.copying import copy_bank
from bank.ops.kept_backups import DRAFT_PREFIX, file_name
from bank.refusals import BackupFailed, TryAgain
from bank.store.bank_file import damage_in
from bank.store.engine import DATABASE_FILE, data_folder, file_of, make_engine, sqlite_url
from bank.store.transactions import Store
from bank.store.trouble import BOOKS_GONE, cause_of

BACKUPS = "backups"


def back_up(store: Store, path: Path) -> None:
    """Safe during play. The file appears only when it is whole, readable by its owner alone."""
    if store.file and store.file.is_gone:
        raise BackupFailed(BOOKS_GONE)
    if damage := write_copy(path, lambda draft: _snapshot(store, draft)):
        if store.file:
            store.file.damage = _damage_of_the_original(store)
        raise BackupFailed(f"No backup was made, because the copy was damaged ({damage}).")


def _damage_of_the_original(store: Store) -> str | None:
    """A bad copy may be the fault of the disk that it went to."""
    with closing(sqlite3.connect(str(store.engine.url.database))) as connection:
        return damage_in(connection)


def write_copy(path: Path, fill: Callable[[Path], None]) -> str | None:
    """Gives the damage found in the copy, which is then not kept."""
    try:
        if path.exists():
            raise BackupFailed(f"{path} already exists. Choose another name.")
        with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=path.parent) as name:
            draft = Path(name, DATABASE_FILE)
            draft.touch(mode=0o600)
            fill(draft)
            with closing(sqlite3.connect(draft)) as connection:
                if damage := damage_in(connection):
                    return damage
                # Out of WAL mode it is one file, which can be read from a write-protected stick.
                connection.execute("PRAGMA journal_mode=DELETE")
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    except (OSError, sqlite3.Error, DBAPIError, TryAgain) as error:
        cause = getattr(error, "strerror", None) or cause_of(error.__cause__ or error)
        raise BackupFailed(f"Cannot write the backup {path}: {cause}.") from error
    return None


def backups_folder(folder: Path) -> Path:
    """In the data folder. It is made if need be."""
    try:
        for directory in (folder, folder / BACKUPS):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BackupFailed(f"Cannot make {folder / BACKUPS}: {error.strerror}.") from error
    return folder / BACKUPS


def keep_backup(store: Store, occasion: str, now: datetime, folder: Path | None = None) -> None:
    """Under `folder`: by default beside a SQLite file, or else in the data folder."""
    file = file_of(store.engine.url)
    folder = data_folder(folder or (file.parent if file else None))
    if not (path := backups_folder(folder) / file_name(now, occasion)).exists():
        back_up(store, path)


def copy_sqlite(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(read_only_uri(source.resolve()), uri=True)) as original:
        copy_from(original, target)


def copy_from(original: sqlite3.Connection, target: Path) -> None:
    """Through SQLite's backup API: copying the bytes of a live file loses rows."""
    with closing(sqlite3.connect(target)) as copy:
        original.backup(copy)


def read_only_uri(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so a Windows share's goes into the path."""
    place = path.as_uri().removeprefix("file:")
    return f"file:{'' if place.startswith('///') else '//'}{place}?mode=ro"


def _snapshot(store: Store, draft: Path) -> None:
    if file := file_of(store.engine.url):
        copy_sqlite(file, draft)
        return
    copy = Store(make_engine(sqlite_url(draft.parent)))
    try:
        with store.read() as source:
            copy.write(lambda target: copy_bank(source.connection(), target.connection()))
    finally:
        copy.engine.dispose()
