"""Backups. Whichever database a bank uses, its backup is one SQLite file."""

import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path, PurePath

from bank.ops.copying import copy_bank
from bank.refusals import BackupFailed
from bank.store.engine import data_folder, make_engine, sqlite_url
from bank.store.transactions import Store


def back_up(store: Store, path: Path) -> None:
    """Safe during play. The file appears only when it is whole, readable by its owner alone."""
    if path.exists():
        raise BackupFailed(f"{path} already exists. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=path.parent) as name:
            draft = _snapshot(store, Path(name))
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BackupFailed(f"Cannot write the backup {path}: {cause}.") from error


def keep_backup(store: Store, occasion: str, now: datetime, folder: Path | None = None) -> None:
    """Under `folder`: by default beside a SQLite file, or else in the data folder."""
    beside = Path(str(store.engine.url.database)).parent if store.is_sqlite else None
    folder = data_folder(folder or beside)
    path = folder / "backups" / f"{now:%Y-%m-%d-%H%M%S}-{occasion}.db"
    try:
        for directory in (folder, path.parent):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BackupFailed(f"Cannot make {path.parent}: {error.strerror}.") from error
    if not path.exists():
        back_up(store, path)


def copy_sqlite(source: Path, target: Path) -> None:
    """Through SQLite's backup API: copying the bytes of a live file loses rows."""
    with (
        closing(sqlite3.connect(read_only_uri(source.resolve()), uri=True)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)


def read_only_uri(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so a Windows share's goes into the path."""
    place = path.as_uri().removeprefix("file:")
    return f"file:{'' if place.startswith('///') else '//'}{place}?mode=ro"


def _snapshot(store: Store, folder: Path) -> Path:
    url = sqlite_url(folder)
    draft = Path(str(url.database))
    if store.is_sqlite:
        copy_sqlite(Path(str(store.engine.url.database)), draft)
    else:
        copy = Store(make_engine(url))
        try:
            with store.read() as source:
                copy.write(lambda target: copy_bank(source.connection(), target.connection()))
        finally:
            copy.engine.dispose()
    # Out of WAL mode it is one file, which can be read from a write-protected stick.
    with closing(sqlite3.connect(draft)) as connection:
        connection.execute("PRAGMA journal_mode=DELETE")
    return draft
