"""Every backup that this computer can reach, for a bank that has lost its books."""

import json
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bank.ops.backups import BACKUPS, read_only_uri
from bank.ops.kept_backups import backups_in
from bank.ops.refuge import Refuge
from bank.ops.second_place import FOLDER_PREFIX, drives, noted_place
from bank.store.bank_file import damage_in
from bank.store.engine import DATABASE_FILE
from bank.store.settings import settings_from

_FROM_EACH_FOLDER = 2


class Found(NamedTuple):
    last_posted: datetime
    entries: int
    bank_name: str
    path: Path
    zone: ZoneInfo


def found_backups(data_folder: Path) -> list[Found]:
    """Those that reach furthest come first."""
    refuge = Refuge(data_folder)
    places = [refuge.folder, data_folder, noted_place(refuge), *drives()]
    paths = {path for place in filter(None, places) for path in _latest_in(place)}
    return _described(paths | set(data_folder.glob(f"set-aside-*/{DATABASE_FILE}")))


def backups_within(place: Path) -> list[Found]:
    return _described(_latest_in(place))


def later_than(backup: Path, data_folder: Path) -> Found | None:
    """The backup of the same bank that reaches furthest, if it goes beyond this one."""
    if not (chosen := _describe(backup)):
        return None
    ours = (each for each in found_backups(data_folder) if each.bank_name == chosen.bank_name)
    return next((each for each in ours if each.last_posted > chosen.last_posted), None)


def _latest_in(place: Path) -> set[Path]:
    """A place may be a folder of backups, a data folder, or a stick."""
    folders = [place, place / BACKUPS]
    with suppress(OSError):
        folders += place.glob(f"{FOLDER_PREFIX}*")
    return {each.path for folder in folders for each in backups_in(folder)[:_FROM_EACH_FOLDER]}


def _described(paths: set[Path]) -> list[Found]:
    return sorted(filter(None, map(_describe, paths)), reverse=True)


def _describe(path: Path) -> Found | None:
    """None unless it is a whole bank that was set up."""
    facts = "SELECT at, number, settings FROM head, bank WHERE number > 1"
    with (
        suppress(sqlite3.Error, OSError, ValueError, KeyError),
        closing(sqlite3.connect(read_only_uri(path.resolve()), uri=True)) as connection,
    ):
        if (row := connection.execute(facts).fetchone()) and not damage_in(connection, False):
            at, number, settings = row
            bank = settings_from(json.loads(settings))
            return Found(datetime.fromisoformat(f"{at}Z"), number, bank.name, path, bank.zone)
    return None
