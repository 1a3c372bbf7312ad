"""A disk that spoils, loses or forgets the books is never passed over in silence."""

import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from bank.store.state_dir import Note, StateDir
from bank.store.trouble import BOOKS_GONE
from tests.faults.playing import live_club, sit_down, token_of
from tests.faults.processes import Serving, eventually, hooligan
from tests.support.club import PASSWORD
from tests.support.visiting import Visitor

PAGE = 4096
NO_CHECKPOINTS = {"bank.backups.monitor.SECONDS_BETWEEN_CHECKPOINTS": 3600}
QUICK_COPIES = {
    "bank.backups.schedule.SECONDS_BETWEEN_STICK_COPIES": 1,
    "bank.backups.schedule.SECONDS_BETWEEN_TRIES": 1,
}


def stage(url):
    """Gives the banker's token, a player and a table. Only a server then has the file open."""
    with live_club(url) as club:
        return token_of(club, club.banker), club.player("Ann"), club.table()


def deposit(server, token, player, times=1):
    banker = server.caller(token)
    for _ in range(times):
        banker.post("/deposits", account=player.id, amount=5)


def set_up_page(server):
    link = eventually(lambda: re.search(r"/set-up/\S+", server.output))[0]
    visitor = Visitor(server.client())
    visitor.get(link)
    return visitor


def restore_the_latest(server):
    visitor = set_up_page(server)
    visitor.press("Restore this", at=f"{visitor.page.path}/restore")
    assert "The bank is restored" in visitor.page.notices
    return visitor


def balance_seen_by(visitor, name):
    visitor.sign_in(name)
    return int(re.search(r"\d+", visitor.page.document.one(id="balance").text)[0])


@pytest.mark.parametrize("table", ["logins", "sign_in_attempts"])
def test_one_overwritten_page_fails_the_audit_the_backup_and_the_start(tmp_path, file_url, table):
    stage(file_url)
    with closing(sqlite3.connect(file_url.database)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (page,) = connection.execute(query, [table]).fetchone()
    with Path(file_url.database).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xa5" * PAGE)

    assert "are sound" not in hooligan(tmp_path, file_url, "audit", status=1)
    assert "damaged" in hooligan(tmp_path, file_url, "backup", tmp_path / "copy.db", status=2)
    assert not (tmp_path / "copy.db").exists()
    assert "damaged" in hooligan(tmp_path, file_url, "serve", "--port", 0, status=2)


def test_a_deleted_folder_stops_the_acknowledging_and_leaves_a_rescue_copy(tmp_path, file_url):
    token, ann, _ = stage(file_url)
    with Serving(tmp_path, file_url) as server:
        deposit(server, token, ann, 3)
        shutil.rmtree(tmp_path / "data")
        refused = server.caller(token).refused("/deposits", account=ann.id, amount=5)
        assert refused == (503, "try_again")
        assert server.client().get("/healthz").status_code == 503
        assert BOOKS_GONE in Visitor(server.client()).get("/").text.replace("’", "'")
        eventually(lambda: "A rescue copy is at" in server.output)

    with Serving(tmp_path, file_url) as server:
        assert "its books are gone" in set_up_page(server).page.text
        assert balance_seen_by(restore_the_latest(server), "Ann") == 115


def test_a_lost_log_is_noticed_and_a_deliberate_restore_still_works(tmp_path, file_url):
    token, ann, _ = stage(file_url)
    hooligan(tmp_path, file_url, "backup", tmp_path / "earlier.db")
    with Serving(tmp_path, file_url, constants=NO_CHECKPOINTS) as server:
        # Past the one checkpoint that a start makes.
        eventually(lambda: StateDir(tmp_path / "data").read(Note.LAST_ENTRY))
        deposit(server, token, ann, 20)
    Path(f"{file_url.database}-wal").unlink()

    with Serving(tmp_path, file_url) as server:
        assert "as far as entry" in set_up_page(server).page.text
        refused = server.caller(token).refused("/deposits", account=ann.id, amount=5)
        assert refused == (503, "try_again")
    assert "had reached entry" in hooligan(tmp_path, file_url, "backup", tmp_path / "b", status=2)
    assert "are sound" not in hooligan(tmp_path, file_url, "audit", status=1)
    hooligan(tmp_path, file_url, "restore", tmp_path / "earlier.db")
    assert "are sound" in hooligan(tmp_path, file_url, "audit")
    assert list((tmp_path / "data").glob("set-aside-*/*.db"))


def test_within_seconds_the_file_alone_holds_everything(tmp_path, file_url):
    token, ann, _ = stage(file_url)

    def deposits_in_the_file_alone():
        copy = shutil.copy(file_url.database, tmp_path / "alone.db")
        # A copy that is made during a checkpoint may be torn.
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copy)) as db:
            return db.execute("SELECT number FROM head").fetchone()[0]

    before = deposits_in_the_file_alone()
    often = {"bank.backups.monitor.SECONDS_BETWEEN_CHECKPOINTS": 0.5}
    with Serving(tmp_path, file_url, constants=often) as server:
        deposit(server, token, ann, 5)
        eventually(lambda: deposits_in_the_file_alone() == before + 5)


def test_an_emptied_file_is_no_new_bank_and_the_icon_offers_a_restore(tmp_path, file_url):
    stage(file_url)
    (tmp_path / "data" / "backups").mkdir()
    kept = tmp_path / "data" / "backups" / "2026-01-02-030405-play.db"
    hooligan(tmp_path, file_url, "backup", kept)
    Path(file_url.database).write_bytes(b"")
    for command in (["serve", "--port", 0], ["audit"]):
        assert "missing or empty" in hooligan(tmp_path, file_url, *command, status=2)

    server = Serving(tmp_path, file_url, "--open")
    server.environment["BROWSER"] = "true"
    with server:
        assert "missing or empty" in set_up_page(server).page.text
        assert balance_seen_by(restore_the_latest(server), "Ann") == 100


def test_an_evening_is_restored_from_the_stick_on_another_laptop(tmp_path, file_url):
    stick = tmp_path / "stick"
    stick.mkdir()
    with live_club(file_url) as club:
        ann, table = club.player("Ann"), club.table()
        token, anns = token_of(club, club.banker), token_of(club, ann)
    with Serving(tmp_path, file_url, constants=QUICK_COPIES) as server:
        banker = Visitor(server.client())
        banker.sign_in("Banker")
        banker.press("Use this folder", at="/house/backups", folder=str(stick))

        # The stick is pulled out, and play goes on.
        stick.rename(tmp_path / "pocket")
        eventually(lambda: "Is its stick plugged in?" in banker.get("/house").text)
        deposit(server, token, ann, 4)
        sit_down(server.caller(anns), table)
        had = {each.name for each in (tmp_path / "pocket").glob("*/2*")}
        (tmp_path / "pocket").rename(stick)
        eventually(lambda: {each.name for each in stick.glob("*/2*")} - had)
        eventually(lambda: "plugged in?" not in banker.get("/house").text)
        deposit(server, token, ann)
    shutil.rmtree(tmp_path / "data")

    (laptop := tmp_path / "another laptop").mkdir()
    with Serving(laptop, None) as server:
        visitor = set_up_page(server)
        visitor.press("Restore", at=f"{visitor.page.path}/restore", path=str(stick))
        assert "The bank is restored" in visitor.page.notices
        # Her game is refunded. Only the deposit of the last moment may be missing.
        assert balance_seen_by(visitor, "Ann") in (120, 125)
        assert Visitor(server.client()).sign_in("Banker", PASSWORD).path == "/house"
    assert "are sound" in hooligan(laptop, None, "audit")
