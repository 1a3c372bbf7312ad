"""`python -m tests.released.make` keeps what this version writes, for later ones to be held to.

Run it once for each release. A folder that it has made is never changed.
"""

import json
import shutil
import tempfile
import tomllib
from datetime import timedelta
from pathlib import Path

from bank.accounts.logins import issue_token
from bank.audit.receipts import receipt_for
from bank.backups.create import back_up
from bank.backups.places import BACKUPS
from bank.backups.schedule import Copier
from bank.games.records import latest_entry, record_text
from bank.ledger.journal import head
from bank.odds.solver import price
from bank.ops.startup import open_store
from bank.reports.balances import trial_balance
from bank.reports.exports import ExportFormat, write_export
from bank.store.engine import sqlite_url
from bank.tables.publishing import presets
from bank.web import create_app
from bank.web.context import service
from tests.audit.night import play_a_night
from tests.released.surface import commands, python_names, routes
from tests.support.club import BEAT_THE_BANK, START, Club

PROJECT = Path(__file__).parents[2] / "pyproject.toml"


def make(folder, scratch):
    def keep(name, value):
        (folder / name).write_text(json.dumps(value, indent=1) + "\n", "utf-8")

    folder.mkdir()
    club = Club(open_store(sqlite_url(scratch), START))
    ann = play_a_night(club).ann
    played = club.play(club.table(BEAT_THE_BANK), ann).id
    copier = Copier(scratch)
    copier(club.store, club.now, at_once=True)
    running = club.enter(club.table(), ann)
    club.move(running)
    _, token = club.do(issue_token, ann, None, club.now)
    odds = presets()["bonuses"].odds

    back_up(club.store, folder / "bank.db")
    copier(club.store, club.now + timedelta(minutes=10), at_once=True)
    shutil.copytree(scratch / BACKUPS, folder / BACKUPS)
    with (folder / "journal.jsonl").open("wb") as file:
        club.read(write_export, ExportFormat("journal"), file)
    (folder / "record.json").write_text(club.read(record_text, played), "utf-8")
    (folder / "odds.toml").write_text(odds.to_toml(), "utf-8")
    keep("receipt.json", club.read(receipt_for, club.read(latest_entry, played, ann.id)))
    app = create_app(scratch)
    keep("openapi.json", app.test_client().get("/api/v1/openapi.json").json)
    keep("surface.json", {"commands": commands(), "python": python_names(), "routes": routes(app)})
    facts = {
        "head": "{}:{}".format(*club.read(head)),
        "balances": club.read(trial_balance),
        "token": token,
        "running_game": running,
        "its_dice": club.play_of(running).frame.throws[0].dice,
        "best_return": price(odds).best_return,
    }
    keep("facts.json", facts)
    for store in (club.store, service(app).store):
        store.engine.dispose()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        make(
            Path(__file__).parent / tomllib.loads(PROJECT.read_text("utf-8"))["project"]["version"],
            Path(name),
        )
