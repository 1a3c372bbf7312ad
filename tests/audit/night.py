"""An honest night with every kind of entry, and ways to tamper with it."""

from types import SimpleNamespace

import orjson
from sqlalchemy import text

from bank.cashier.transfers import Transfer, reverse, withdraw
from bank.tables.gathering import leave
from bank.tables.holds import decline, release
from bank.tables.settling import void_game
from tests.support.club import ALWAYS_HELD, ALWAYS_TRIPLES, BEAT_THE_BANK, POT


def play_a_night(club):
    banker, now = club.banker, club.now
    ann, bob, cy = (club.player(name, 500) for name in ("Ann", "Bob", "Cy"))
    mistake = club.do(withdraw, Transfer(ann.id, 30), banker, now)
    club.do(reverse, mistake.number, "Wrong player", banker, now)
    won = club.play(club.table(ALWAYS_TRIPLES), ann).id

    held = club.table(ALWAYS_HELD)
    club.do(release, club.play(held, ann).id, banker, now)
    club.do(decline, club.play(held, bob).id, bob.id, "Under age", banker, now)

    pot = club.table(POT, seats=2)
    club.enter(pot, ann, 25, "first")
    club.finish(club.enter(pot, bob, 25, "second"))

    trio = club.table(BEAT_THE_BANK, seats=3)
    game = club.enter(trio, cy, seed="gone")
    club.enter(trio, ann, seed="stays")
    club.do(leave, game, cy.id, cy, now)
    club.enter(trio, bob, seed="joins")
    club.enter(trio, cy, 20, seed="back")
    club.move(game)
    club.do(void_game, game, "Fire alarm", banker, now)

    club.do(void_game, club.offer(held, cy), "Nobody paid", banker, now)
    club.enter(held, cy)
    return SimpleNamespace(ann=ann, bob=bob, won=won, games=6)


def journal_of(club):
    """Each entry's fields, with its record or None."""
    query = (
        "SELECT e.body, r.body FROM entries e LEFT JOIN records r ON r.entry = e.number "
        "ORDER BY e.number"
    )
    rows = club.read(lambda session: session.execute(text(query)).all())
    return [(orjson.loads(body), record and orjson.loads(record)) for body, record in rows]


def tamper(store, statement):
    """As the owner of a test's own database, who can take its triggers off."""

    def change(session):
        run = session.connection().exec_driver_sql
        if store.is_sqlite:
            for (name,) in run("SELECT name FROM sqlite_master WHERE type = 'trigger'").all():
                run(f"DROP TRIGGER {name}")
        else:
            run("DROP FUNCTION IF EXISTS refuse_change CASCADE")
        assert run(statement).rowcount > 0

    store.write(change)
