"""One append-only, hash-chained, double-entry journal. It knows ids and amounts, not games."""

from bank.ledger.books import Books, balance, lock
from bank.ledger.entries import MOST_CHIPS, Draft, Entry, Leg, require_amount
from bank.ledger.kinds import EntryKind
from bank.ledger.names import (
    CASH,
    HOUSE,
    escrow_account,
    held_account,
    jackpot_account,
    player_account,
)

__all__ = [
    "CASH",
    "HOUSE",
    "MOST_CHIPS",
    "Books",
    "Draft",
    "Entry",
    "EntryKind",
    "Leg",
    "balance",
    "escrow_account",
    "held_account",
    "jackpot_account",
    "lock",
    "player_account",
    "require_amount",
]
