"""A game record as typed values. Its shape can be trusted; what it says cannot, until checked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bank.fairness.dice_source import BANK_SEAT
from bank.fairness.finding import Finding, seat_name
from bank.odds import Odds, Stake
from bank.rules import Dice, FrameResult, Pace, Point, Sheet

FORMAT = 1


class SeatRow(NamedTuple):
    seat: int
    seed: str
    fee: int
    total: int | None
    payout: int


class FrameRow(NamedTuple):
    seat: int
    frame: int
    result: FrameResult

    def __str__(self) -> str:
        point, count = self.result
        return f"{seat_name(self.seat)} counting {count} for {point} in frame {self.frame}"


class ThrowRow(NamedTuple):
    seat: int
    frame: int
    throw: int
    dice: Dice
    point: Point | None
    kept: Dice

    @property
    def place(self) -> str:
        frame = f"frame {self.frame}" if self.frame else "order round"
        return f"{seat_name(self.seat)}, {frame}, throw {self.throw}"


class Record(NamedTuple):
    odds: Odds
    pace: Pace
    is_void: bool
    seats: list[SeatRow]
    frames: list[FrameRow]
    throws: list[ThrowRow]
    server_seed: bytes | None
    """None when the dice were entered."""
    commitment: str


class BrokenGame(Exception):
    """A finding after which the rest of the game cannot be followed."""

    def __init__(self, where: str, what: str, expected: str, found: str) -> None:
        self.finding = Finding(where, what, expected, found)


def payouts_by_seat(
    odds: Odds, order: Sequence[int], fees: Mapping[int, int], sheets: Mapping[int, Sheet]
) -> dict[int, int]:
    stakes = [Stake(fees[seat], sheets[seat]) for seat in order]
    return dict(zip(order, odds.payouts(stakes, sheets.get(BANK_SEAT)), strict=True))
