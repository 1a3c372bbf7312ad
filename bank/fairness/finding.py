"""Something that a record gets wrong."""

from typing import NamedTuple


class Finding(NamedTuple):
    where: str
    what: str
    expected: str
    found: str

    def __str__(self) -> str:
        return f"{self.where}: {self.what} (expected {self.expected}, found {self.found})"


def faces(dice: tuple[int, ...]) -> str:
    return " ".join(map(str, dice)) or "none"


def seat_name(seat: int) -> str:
    return f"seat {seat}" if seat else "the bank"
