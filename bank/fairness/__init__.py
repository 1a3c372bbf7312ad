"""Dice that anyone can recompute, and the game record that lets them."""

from bank.fairness.check import check_record
from bank.fairness.dice_source import BANK_SEAT, DiceSource
from bank.fairness.facts import GameFacts, LoggedMove, SeatFacts
from bank.fairness.hashing import canonical, sha256_hex
from bank.fairness.record import Record
from bank.fairness.seeds import commitment, require_seed, seed_hash
from bank.fairness.writing import with_jackpot_held, write_record

__all__ = [
    "BANK_SEAT",
    "DiceSource",
    "GameFacts",
    "LoggedMove",
    "Record",
    "SeatFacts",
    "canonical",
    "check_record",
    "commitment",
    "require_seed",
    "seed_hash",
    "sha256_hex",
    "with_jackpot_held",
    "write_record",
]
