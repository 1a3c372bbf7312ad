"""Posting a buy-in, through the ledger and with nothing but the database's driver."""

import sqlite3
import threading
from contextlib import closing, nullcontext
from datetime import UTC, datetime
from hashlib import sha256

import orjson
import psycopg

from bank import ledger
from bank.ledger import CASH, Draft, EntryKind, Leg

CHIPS = 10
_STATEMENTS = (
    "SELECT number, hash FROM head WHERE id = 1 FOR UPDATE",
    "SELECT account, chips FROM balances WHERE account IN (?, ?)",
    "INSERT INTO entries (number, hash, at, kind, body) VALUES (?, ?, ?, ?, ?)",
    "INSERT INTO legs (account, entry, amount, balance) VALUES (?, ?, ?, ?), (?, ?, ?, ?)",
    "INSERT INTO balances (account, chips) VALUES (?, ?), (?, ?)"
    " ON CONFLICT (account) DO UPDATE SET chips = excluded.chips",
    "UPDATE head SET number = ?, hash = ?, at = ?",
)
# Queueing here is quicker than sleeping in SQLite's busy handler, so the baseline does it too.
_SQLITE_WRITERS = threading.Lock()


def through_the_ledger(store, player):
    def post(session):
        legs = [Leg(ledger.player_account(player), CHIPS), Leg(CASH, -CHIPS)]
        draft = Draft(EntryKind.DEPOSIT, legs, {"player": player, "method": "cash"})
        ledger.lock(session, datetime.now(UTC)).post(draft, None)

    return lambda: store.write(post)


def with_the_driver(stack, url, player):
    is_sqlite = url.get_backend_name() == "sqlite"
    if is_sqlite:
        connection = sqlite3.connect(url.database, isolation_level=None, check_same_thread=False)
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1"):
            connection.execute(f"PRAGMA {pragma}")
        statements = [text.removesuffix(" FOR UPDATE") for text in _STATEMENTS]
    else:
        connection = psycopg.connect(url.set(drivername="postgresql").render_as_string(False))
        statements = [text.replace("?", "%s") for text in _STATEMENTS]
    execute = stack.enter_context(closing(connection)).cursor().execute

    def post():
        with _SQLITE_WRITERS if is_sqlite else nullcontext():
            if is_sqlite:
                execute("BEGIN IMMEDIATE")
            _write_rows(execute, statements, player)
            connection.commit()

    return post


def _write_rows(execute, statements, player):
    lock_head, read_balances, add_entry, add_legs, set_balances, move_head = statements
    last, previous = execute(lock_head).fetchone()
    number, account = last + 1, f"player:{player}"
    before = dict(execute(read_balances, (account, CASH)).fetchall())
    held, cash = before.get(account, 0) + CHIPS, before.get(CASH, 0) - CHIPS
    now = datetime.now(UTC).replace(tzinfo=None).isoformat(timespec="milliseconds")
    fields = {
        "number": number,
        "previous": previous,
        "at": f"{now}Z",
        "kind": "deposit",
        "actor": None,
        "legs": [[account, CHIPS], [CASH, -CHIPS]],
        "data": {"player": player, "method": "cash"},
    }
    body = orjson.dumps(fields, option=orjson.OPT_SORT_KEYS)
    head = (number, sha256(body).hexdigest(), f"{now.replace('T', ' ')}000")
    execute(add_entry, (*head, "deposit", body.decode()))
    execute(add_legs, (account, number, CHIPS, held, CASH, number, -CHIPS, cash))
    execute(set_balances, (account, held, CASH, cash))
    execute(move_head, head)
