"""The shape of a game record, as it is written, read, and served by the API."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, StrictBool
from typing_extensions import TypedDict

from bank.fairness.dice_source import BANK_SEAT
from bank.odds import Odds, Stake
from bank.rules import FrameResult, Pace, Point, Sheet, Thrown

FORMAT = 1
MOST_SEATS = 1000

Whole = Annotated[int, Field(strict=True, gt=-(2**53), lt=2**53)]
Faces = Annotated[list[Annotated[int, Field(strict=True, ge=1, le=6)]], Field(max_length=5)]
Hex = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")]


class SeatRow(TypedDict):
    seat: Whole
    account: Whole
    seed: NotRequired[str | None]
    seed_by_server: NotRequired[StrictBool]
    fee: Whole
    total: Whole | None
    payout: Whole


class FrameRow(TypedDict):
    seat: Whole
    frame: Whole
    point: Point
    count: Whole


class ThrowRow(TypedDict):
    seat: Whole
    frame: Whole
    throw: Whole
    dice: Faces
    point: Point | None
    kept: Faces
    auto: NotRequired[StrictBool]


class Record(TypedDict):
    """What `hooligan verify` needs to check a game."""

    format: Annotated[int, Field(strict=True, ge=1, le=FORMAT)]
    game: Whole
    status: Literal["finished", "void"]
    dice: Literal["derived", "entered"]
    pace: Pace
    odds: dict[str, Any]
    commitment: NotRequired[Hex | None]
    server_seed: NotRequired[Hex | None]
    entered_by: NotRequired[list[Whole]]
    jackpot_held: NotRequired[Annotated[int, Field(strict=True, ge=0, lt=2**53)]]
    seats: Annotated[list[SeatRow], Field(max_length=MOST_SEATS, fail_fast=True)]
    frames: Annotated[list[FrameRow], Field(fail_fast=True)]
    throws: NotRequired[Annotated[list[ThrowRow], Field(fail_fast=True)]]


def frame_row(seat: int, number: int, result: FrameResult) -> FrameRow:
    return {"seat": seat, "frame": number, "point": result.point, "count": result.count}


def entered_order(row: FrameRow) -> tuple[bool, int, int]:
    """Real dice are listed by frame and then seat, with the bank's last."""
    return row["seat"] == BANK_SEAT, row["frame"], row["seat"]


def throw_row(seat: int, frame: int, number: int, thrown: Thrown) -> ThrowRow:
    dice, kept = list(thrown.dice), list(thrown.kept)
    return ThrowRow(seat=seat, frame=frame, throw=number, dice=dice, point=thrown.point, kept=kept)


def payouts_by_seat(
    odds: Odds,
    order: Sequence[int],
    fees: Mapping[int, int],
    sheets: Mapping[int, Sheet],
    jackpot_held: int = 0,
) -> dict[int, int]:
    stakes = [Stake(fees[seat], sheets[seat]) for seat in order]
    return dict(zip(order, odds.payouts(stakes, sheets.get(BANK_SEAT), jackpot_held), strict=True))
