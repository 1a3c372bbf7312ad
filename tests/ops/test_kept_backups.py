import os
from datetime import timedelta

import pytest

from bank.cashier.transfers import Transfer, deposit
from bank.ops import backups
from bank.ops.copier import BETWEEN_SECOND_COPIES, BETWEEN_TRIES, SecondCopier
from bank.ops.kept_backups import backups_in, file_name, thin
from bank.ops.opening import open_store
from bank.ops.refuge import Refuge
from bank.ops.restoring import restore
from bank.ops.second_place import prepare_place, use_second_place
from bank.store.engine import sqlite_url
from bank.store.keys import public_key
from bank.tables.room import touch_room
from tests.support.club import START

MIDNIGHT = START.replace(hour=0, minute=0, second=0)


def test_thinning_keeps_each_night_each_day_each_recent_hour_and_the_newest(tmp_path):
    now = MIDNIGHT + timedelta(days=3)
    ages = [timedelta(minutes=minutes) for minutes in range(10, 3 * 24 * 60, 10)]
    others = {file_name(MIDNIGHT, "night-1"), file_name(MIDNIGHT, "schema-0001"), "mine.db"}
    for name in others | {file_name(now - age, "play") for age in ages}:
        (tmp_path / name).touch()
    thin(tmp_path, now)
    minutes = {10, 20, 30, *range(10, 24 * 60, 60), 24 * 60, 24 * 60 + 10, 48 * 60 + 10}
    expected = {file_name(now - timedelta(minutes=each), "play") for each in minutes}
    assert {path.name for path in tmp_path.iterdir()} == expected | others


@pytest.fixture
def stick(club, tmp_path):
    """The bank's folder there, and what keeps it up."""
    refuge, data = Refuge(tmp_path / "data"), tmp_path / "data"
    (tmp_path / "stick").mkdir()
    folder = prepare_place(f'"{tmp_path / "stick"}" ', club.read(public_key), data)
    use_second_place(refuge, folder)
    return folder, SecondCopier(refuge)


def test_the_second_place_is_under_a_minute_behind_and_rests_with_the_bank(club, stick):
    folder, copier = stick
    ann, began = club.player(), club.now
    for second in range(0, 61, 5):
        club.now = began + timedelta(seconds=second)
        club.do(deposit, Transfer(ann.id, 1), club.banker, club.now)
        copier(club.store, club.now)
        assert club.now - backups_in(folder)[0].made_at <= timedelta(seconds=20)
    before = backups_in(folder)
    copier(club.store, club.now + 3 * BETWEEN_SECOND_COPIES)
    assert backups_in(folder) == before


def test_a_full_stick_is_reported_leaves_no_half_copy_and_recovers(club, stick, monkeypatch):
    folder, copier = stick

    def full(_descriptor):
        raise OSError(28, os.strerror(28))

    with monkeypatch.context() as patch:
        patch.setattr(backups.os, "fsync", full)
        copier(club.store, club.now)
    assert "No space left" in copier.trouble and not list(folder.iterdir())
    copier(club.store, club.now + BETWEEN_TRIES)
    assert copier.trouble is None and len(backups_in(folder)) == 1


def test_a_new_bank_leaves_the_copies_of_a_lost_one_alone(club, tmp_path):
    refuge = Refuge(tmp_path / "data")
    folder = prepare_place(str(tmp_path), "0" * 64, tmp_path / "data")
    use_second_place(refuge, folder)
    SecondCopier(refuge)(club.store, club.now)
    assert not list(folder.iterdir())


def test_a_restored_bank_keeps_the_last_copy_of_what_it_lost(club, stick, tmp_path):
    folder, copier = stick
    backups.back_up(club.store, earlier := tmp_path / "earlier.db")
    club.player()
    copier(club.store, club.now)
    (fullest,) = backups_in(folder)

    restore(earlier, url := sqlite_url(tmp_path / "restored"), club.now + BETWEEN_TRIES)
    restored = open_store(url)
    for turn in range(1, 6):
        restored.write(touch_room)
        copier(restored, club.now + turn * BETWEEN_SECOND_COPIES)
    restored.engine.dispose()
    assert backups_in(folder)[3:] == [fullest]
