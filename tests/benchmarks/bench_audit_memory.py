"""1,000,000 entries: 100,000 of played games, and the rest of games paid for and then voided,
which are far quicker to make."""

import random

from sqlalchemy import func, insert, select

from bank.fairness import (
    GameFacts,
    SeatFacts,
    canonical,
    commitment,
    seed_hash,
    sha256_hex,
    write_record,
)
from bank.ledger import HOUSE, Draft, EntryKind, Leg, escrow_account, player_account
from bank.ops.opening import open_store
from bank.rules import Pace
from bank.store.models import Game, Record, Status
from tests.benchmarks import bulk
from tests.benchmarks.banks import GAMES_A_TRANSACTION, bank_of
from tests.benchmarks.commands import audit, export, hooligan, memory_row

PLAYED_ENTRIES = 100_000
VOID_GAMES = 450_000


def rows():
    with bank_of(PLAYED_ENTRIES) as url:
        store = open_store(url)
        for _ in range(VOID_GAMES // GAMES_A_TRANSACTION):
            store.write(_add_void_games)
        store.engine.dispose()
        yield memory_row("audit", audit(url))
        journal, exporting = export(url, "journal")
        yield memory_row("export", exporting)
        yield memory_row("verify", hooligan("verify", journal))


def _add_void_games(session):
    last = session.get(Game, session.scalar(select(func.max(Game.id))))
    player, fee, reserve = last.offered_to, bulk.FEE, bulk.ODDS.reserve(bulk.FEE)
    seat = SeatFacts(1, player, fee, "seed")
    books, games, records = bulk._BulkBooks(session), [], []
    alike = {"table_id": last.table_id, "odds_id": last.odds_id, "offered_to": player}
    alike |= {"status": Status.VOID, "created_at": books.now, "ended_at": books.now}
    alike |= {"order": [], "version": 2}
    for game in range(last.id + 1, last.id + 1 + GAMES_A_TRANSACTION):
        secret = random.randbytes(32)
        facts = GameFacts(game, bulk.ODDS, Pace.TURNS, secret, [seat], started=False)
        record = canonical(write_record(facts, void=True))
        about = {"game": game, "table": last.table_id, "odds": last.odds_id}
        terms = {"player": player, "pace": "turns", "dice": "derived"}
        terms |= {"commitment": commitment(secret), "seed_hash": seed_hash(seat.seed)}
        legs = [Leg(player_account(player), -fee), Leg(HOUSE, -reserve)]
        legs.append(Leg(escrow_account(game), fee + reserve))
        books.post(Draft(EntryKind.FEE, legs, about | terms), player)
        returned = [Leg(account, -amount) for account, amount in legs]
        void = Draft(EntryKind.VOID, returned, about | {"record": sha256_hex(record)})
        number = books.post(void, None).number
        games.append(alike | {"id": game, "server_seed": secret})
        records.append({"entry": number, "game_id": game, "body": record.decode()})
    session.execute(insert(Game), games)
    books.save()
    session.execute(insert(Record), records)
