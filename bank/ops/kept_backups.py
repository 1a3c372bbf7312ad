"""The backups in a folder: their names, and which of them are worth keeping."""

import re
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

DRAFT_PREFIX = ".backup-"
# The occasions for routine copies. Only these are ever thinned.
DURING_PLAY, ON_REQUEST = "play", "asked"
NEWEST_KEPT = 3
HOURLY_FOR = timedelta(days=1)
_SECONDS_A_DRAFT_MAY_TAKE = 3600
_TIME = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d-\d{6})-([a-z]+)(?:-(\d+))?\.db")


class Backup(NamedTuple):
    made_at: datetime
    path: Path
    occasion: str
    # Of its night, its schema or the entry that notes it.
    number: int | None


def file_name(now: datetime, occasion: str) -> str:
    return f"{now.astimezone(UTC):{_TIME}}-{occasion}.db"


def backups_in(folder: Path) -> list[Backup]:
    """The newest first. A folder that cannot be read has none."""
    found = []
    with suppress(OSError):
        for path in folder.iterdir():
            if named := _NAME.fullmatch(path.name):
                with suppress(ValueError):
                    made_at = datetime.strptime(named[1], _TIME).replace(tzinfo=UTC)
                    found.append(
                        Backup(made_at, path, named[2], (named[3] and int(named[3])) or None)
                    )
    return sorted(found, reverse=True)


def thin(folder: Path, now: datetime, restores: Collection[datetime] = ()) -> None:
    """Of routine copies, keeps the newest few, the last of each hour for a day, and the last of
    each day for good, so that even a night which was never closed has one. The last before
    each restore stays too, since it may hold entries that the restored bank lacks."""
    routine = [each for each in backups_in(folder) if each.occasion in (DURING_PLAY, ON_REQUEST)]
    covered = set()
    for rank, backup in enumerate(routine):
        is_recent = now - backup.made_at < HOURLY_FOR
        era = sum(restore.replace(microsecond=0) <= backup.made_at for restore in restores)
        period = era, backup.made_at.date(), backup.made_at.hour if is_recent else None
        if rank >= NEWEST_KEPT and period in covered:
            with suppress(OSError):
                backup.path.unlink()
        covered.add(period)
    _clear_drafts(folder)


def _clear_drafts(folder: Path) -> None:
    """A server that is killed leaves one behind."""
    with suppress(OSError):
        for draft in folder.glob(f"{DRAFT_PREFIX}*"):
            if time.time() - draft.stat().st_mtime > _SECONDS_A_DRAFT_MAY_TAKE:
                shutil.rmtree(draft)
