"""The server's seed and the players'."""

import re

from bank.fairness.hashing import sha256_hex
from bank.refusals import BadSeed

LONGEST_SEED = 64

# PostgreSQL cannot hold a NUL, and half of a surrogate pair has no UTF-8 to hash.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def commitment(server_seed: bytes) -> str:
    return sha256_hex(server_seed)


def seed_hash(seed: str) -> str:
    return sha256_hex(seed.encode())


def require_seed(seed: object) -> str:
    """The seed exactly as it came: trimming it would change the dice."""
    if not isinstance(seed, str) or not 1 <= len(seed) <= LONGEST_SEED:
        raise BadSeed(f"A seed is text of 1 to {LONGEST_SEED} characters.", "seed")
    if _UNSTORABLE.search(seed):
        raise BadSeed("The seed holds a character that cannot be stored.", "seed")
    return seed
