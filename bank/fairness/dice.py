"""The server's seed and the players', and every die that is derived from them."""

import hmac
import re
from collections.abc import Iterable
from functools import partial
from hashlib import sha256

from bank.fairness.hashing import sha256_hex
from bank.refusals import BadSeed
from bank.rules import Dice, OrderRound, Pace, Roll, order_round
from bank.rules.dice import DICE_IN_HAND
from bank.words import _

BANK_SEAT = 0
ORDER_FRAME = 0

_FACE_OF_BYTE = bytes(byte % 6 + 1 for byte in range(256))
# 256 is no multiple of six, so using the top four bytes would favour the low faces.
_SKIPPED_BYTES = bytes(range(252, 256))


class DiceSource:
    def __init__(self, server_seed: bytes, mix: str) -> None:
        self.server_seed, self.mix = server_seed, mix
        # Keying costs more than hashing, so it is done once for the game.
        self._keyed = hmac.new(server_seed, f"{mix}:".encode(), "sha256")

    @classmethod
    def of(cls, server_seed: bytes, seeds: Iterable[str]) -> "DiceSource":
        """Takes the players' seeds in seat order."""
        digests = b"".join(sha256(seed.encode()).digest() for seed in seeds)
        return cls(server_seed, sha256_hex(digests))

    def __repr__(self) -> str:
        # The server's seed must not reach a log while its game runs.
        return f"DiceSource(mix={self.mix!r})"

    def throw(self, seat: int, frame: int, throw: int, count: int) -> Dice:
        faces, block = b"", 0
        while len(faces) < count:
            keyed = self._keyed.copy()
            keyed.update(b"%d:%d:%d:%d" % (seat, frame, throw, block))
            faces += keyed.digest().translate(_FACE_OF_BYTE, _SKIPPED_BYTES)
            block += 1
        return Dice(faces[:count])

    def roll_for(self, seat: int) -> Roll:
        return partial(self.throw, seat)

    def order_round(self, seat_count: int, pace: Pace) -> OrderRound:
        seats = tuple(range(1, seat_count + 1))
        if seat_count < 2 or pace == Pace.TOGETHER:
            return OrderRound(seats)
        return order_round(
            seats, lambda seat, throw: self.throw(seat, ORDER_FRAME, throw, DICE_IN_HAND)
        )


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
        raise BadSeed(_("A seed is text of 1 to %(most)s characters.", most=LONGEST_SEED), "seed")
    if _UNSTORABLE.search(seed):
        raise BadSeed(_("The seed holds a character that cannot be stored."), "seed")
    return seed
