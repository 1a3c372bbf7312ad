"""The second place for backups, and the drives that could be one."""

import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from bank.ops.refuge import Note, Refuge
from bank.refusals import BackupFailed
from bank.store import keys
from bank.store.transactions import Store

FOLDER_PREFIX = "hooligan-backups-"
# Where Linux and macOS put a drive that is plugged in. Windows marks one as removable.
_PLUGGED_IN = ("/media/", "/run/media/", "/mnt/", "/Volumes/")


def drives() -> list[Path]:
    return [
        Path(each.mountpoint)
        for each in psutil.disk_partitions()
        if each.mountpoint.startswith(_PLUGGED_IN) or "removable" in each.opts
    ]


def noted_place(refuge: Refuge) -> Path | None:
    """It may be that of a bank which was here before."""
    chosen = refuge.read(Note.SECOND_PLACE)
    return Path(chosen) if chosen else None


def second_place(refuge: Refuge, store: Store) -> Path | None:
    """This bank's own folder there. A new bank must not thin out the copies of a lost one."""
    if folder := noted_place(refuge):
        with store.read() as session:
            return folder if folder.name == _folder_name(keys.public_key(session)) else None
    return None


def _folder_name(public_key: str) -> str:
    return FOLDER_PREFIX + public_key[:8]


def is_folder(path: Path) -> bool:
    """A stick that has been pulled out may give any error."""
    with suppress(OSError, ValueError):
        return path.is_dir()
    return False


def typed_path(typed: str) -> Path:
    # Windows' "Copy as path" adds the quotes.
    path = Path(typed.strip().strip('"').replace("\0", ""))
    with suppress(RuntimeError):
        return path.expanduser()
    return path


def prepare_place(typed: str, public_key: str, data_folder: Path) -> Path:
    """Makes the bank's own folder there, so that two banks can share a stick."""
    place = typed_path(typed)
    if not place.is_absolute() or not is_folder(place):
        raise BackupFailed("The bank's computer has no such folder. Give its whole path.", "folder")
    if place.resolve().is_relative_to(data_folder):
        raise BackupFailed("The books themselves are there. Choose somewhere else.", "folder")
    name = _folder_name(public_key)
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
