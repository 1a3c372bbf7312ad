"""Something that a record gets wrong."""

from collections.abc import Iterable
from typing import NamedTuple

from bank.fairness.record import ThrowRow


class Finding(NamedTuple):
    where: str
    what: str
    expected: str
    found: str

    def __str__(self) -> str:
        return f"{self.where}: {self.what} (expected {self.expected}, found {self.found})"


class BrokenGame(Exception):
    """A finding after which the rest of the game cannot be followed."""

    def __init__(self, where: str, what: str, expected: str, found: str) -> None:
        self.finding = Finding(where, what, expected, found)


def place_of(row: ThrowRow) -> str:
    frame = f"frame {row['frame']}" if row["frame"] else "order round"
    return f"{seat_name(row['seat'])}, {frame}, throw {row['throw']}"


def faces(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice)) or "none"


def seat_name(seat: int) -> str:
    return f"seat {seat}" if seat else "the bank"
