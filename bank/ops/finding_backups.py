"""Every backup that this computer can reach, for a bank that has lost its books."""

import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import orjson

from bank.ops.backups import BACKUPS, read_only_uri
from bank.ops.kept_backups import backups_in
from bank.ops.refuge import Refuge
from bank.ops.second_place import FOLDER_PREFIX, drives, is_folder, second_place
from bank.store.bank_file import damage_in
from bank.store.engine import DATABASE_FILE

_FROM_EACH_FOLDER = 2


class Found(NamedTuple):
    last_posted: datetime
    entries: int
    bank_name: str
    path: Path


def found_backups(data_folder: Path, named: Path | None = None) -> list[Found]:
    """Those that reach furthest come first. `named` is a file or folder to look at as well."""
    refuge = Refuge(data_folder)
    places = [*drives(), named] if named else drives()
    folders = [refuge.folder, data_folder / BACKUPS, second_place(refuge)]
    for place in filter(is_folder, places):
        with suppress(OSError):
            folders += [place, place / BACKUPS, *place.glob(f"{FOLDER_PREFIX}*")]
    paths = {
        backup.path
        for folder in filter(None, folders)
        for backup in backups_in(folder)[:_FROM_EACH_FOLDER]
    }
    paths |= set(data_folder.glob(f"set-aside-*/{DATABASE_FILE}"))
    if named and not is_folder(named):
        paths.add(named)
    return sorted(filter(None, map(_describe, paths)), reverse=True)


def _describe(path: Path) -> Found | None:
    """None unless it is a whole bank that was set up."""
    facts = "SELECT at, number, settings FROM head, bank"
    with (
        suppress(sqlite3.Error, OSError, ValueError, KeyError),
        closing(sqlite3.connect(read_only_uri(path.resolve()), uri=True)) as connection,
    ):
        if (row := connection.execute(facts).fetchone()) and not damage_in(connection, False):
            at, number, settings = row
            return Found(datetime.fromisoformat(f"{at}Z"), number, orjson.loads(settings)["name"], path)
    return None
