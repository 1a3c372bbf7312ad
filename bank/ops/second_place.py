"""The second place for backups, and the drives that could be one."""

import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from bank.ops.refuge import Note, Refuge
from bank.refusals import BackupFailed

FOLDER_PREFIX = "hooligan-backups-"
# Where Linux and macOS put a drive that is plugged in. Windows marks one as removable.
_PLUGGED_IN = ("/media/", "/run/media/", "/mnt/", "/Volumes/")


def drives() -> list[Path]:
    return [
        Path(each.mountpoint)
        for each in psutil.disk_partitions()
        if each.mountpoint.startswith(_PLUGGED_IN) or "removable" in each.opts
    ]


def second_place(refuge: Refuge) -> Path | None:
    """The bank's own folder there."""
    chosen = refuge.read(Note.SECOND_PLACE)
    return Path(chosen) if chosen else None


def is_folder(path: Path) -> bool:
    """A stick that has been pulled out may give any error."""
    with suppress(OSError, ValueError):
        return path.is_dir()
    return False


def prepare_place(typed: str, public_key: str, data_folder: Path) -> Path:
    """Makes the bank's own folder there, so that two banks can share a stick."""
    # Windows' "Copy as path" adds the quotes.
    place = Path(typed.strip().strip('"'))
    with suppress(RuntimeError, ValueError):
        place = place.expanduser()
    if not place.is_absolute() or not is_folder(place):
        raise BackupFailed("The bank's computer has no such folder. Give its whole path.", "folder")
    if place.resolve().is_relative_to(data_folder):
        raise BackupFailed("The books themselves are there. Choose somewhere else.", "folder")
    name = FOLDER_PREFIX + public_key[:8]
    folder = place if place.name == name else place / name
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BackupFailed(f"The bank cannot write there: {error.strerror}.", "folder") from error
    return folder


def use_second_place(refuge: Refuge, folder: Path | None) -> None:
    try:
        refuge.write(Note.SECOND_PLACE, str(folder or ""))
    except OSError as error:
        raise BackupFailed(f"Cannot note that in {refuge.folder}: {error.strerror}.") from error


def shares_a_disk(first: Path, second: Path) -> bool:
    with suppress(OSError):
        return first.stat().st_dev == second.stat().st_dev
    return False
