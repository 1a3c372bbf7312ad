"""Games paid for and then voided: far quicker to make than played ones."""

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
from bank.rules import Pace
from bank.store.models import Game, Status, StoredRecord
from tests.benchmarks import bulk


def add_void_games(session, count):
    last = session.get(Game, session.scalar(select(func.max(Game.id))))
    player, fee, reserve = last.offered_to, bulk.FEE, bulk.ODDS.reserve(bulk.FEE)
    seat = SeatFacts(1, player, fee, "seed")
    books, games, records = bulk._BulkBooks(session), [], []
    alike = {"table_id": last.table_id, "odds_id": last.odds_id, "offered_to": player}
    alike |= {"status": Status.VOID, "created_at": books.now, "ended_at": books.now}
    alike |= {"order": [], "version": 2}
    # The records differ in three fields, and writing each in full is a quarter of the work.
    facts = GameFacts(
        last.id,
        bulk.ODDS,
        bulk.ODDS.to_document(),
        Pace.TURNS,
        last.server_seed,
        [seat],
        started=False,
    )
    pattern = write_record(facts, void=True)
    for game in range(last.id + 1, last.id + 1 + count):
        secret = random.randbytes(32)
        own = {"game": game, "commitment": commitment(secret), "server_seed": secret.hex()}
        record = canonical(pattern | own)
        about = {"game": game, "table": last.table_id, "odds": last.odds_id}
        terms = {"player": player, "pace": "turns", "dice": "derived"}
        terms |= {"commitment": own["commitment"], "seed_hash": seed_hash(seat.seed)}
        legs = [Leg(player_account(player), -fee), Leg(HOUSE, -reserve)]
        legs.append(Leg(escrow_account(game), fee + reserve))
        books.post(Draft(EntryKind.FEE, legs, about | terms), player)
        returned = [Leg(account, -amount) for account, amount in legs]
        void = Draft(EntryKind.VOID, returned, about | {"record": sha256_hex(record)})
        number = books.post(void, None).number
        games.append(alike | {"id": game, "server_seed": secret})
        records.append({"entry": number, "game_id": game, "body": record.decode()})
    session.connection().execute(insert(Game), games)
    books.save()
    session.connection().execute(insert(StoredRecord), records)
