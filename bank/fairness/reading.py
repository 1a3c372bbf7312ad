"""From a record of unknown origin to typed values, or to a refusal that names the place."""

from functools import lru_cache
from typing import Annotated, Any, Literal, NotRequired

import orjson
from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from bank.fairness.record import FrameRow, Record, SeatRow, ThrowRow
from bank.fairness.seeds import require_seed
from bank.odds import Odds, odds_from_document
from bank.refusals import BadOdds, BadSeed, UnreadableFile
from bank.rules import Dice, FrameResult, Pace, Point

MOST_SEATS = 1000

Whole = Annotated[int, Field(gt=-(2**53), lt=2**53)]
Faces = Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(max_length=5)]
Hex = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")]
PointName = Literal["1", "2", "3", "4", "5", "6", "H"]


class _Seat(TypedDict):
    seat: Whole
    account: Whole
    seed: NotRequired[str | None]
    fee: Whole
    total: Whole | None
    payout: Whole


class _Frame(TypedDict):
    seat: Whole
    frame: Whole
    point: PointName
    count: Whole


class _Throw(TypedDict):
    seat: Whole
    frame: Whole
    throw: Whole
    dice: Faces
    point: PointName | None
    kept: Faces


class _Record(TypedDict):
    format: Annotated[int, Field(ge=1, le=1)]
    game: Whole
    status: Literal["finished", "void"]
    dice: Literal["derived", "entered"]
    pace: Literal["turns", "together"]
    odds: dict[str, Any]
    commitment: NotRequired[Hex | None]
    server_seed: NotRequired[Hex | None]
    seats: Annotated[list[_Seat], Field(max_length=MOST_SEATS, fail_fast=True)]
    frames: Annotated[list[_Frame], Field(fail_fast=True)]
    throws: NotRequired[Annotated[list[_Throw], Field(fail_fast=True)]]


_SHAPE = TypeAdapter(_Record)


def read_record(document: object) -> Record:
    try:
        raw = _SHAPE.validate_python(document, strict=True)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        raise _unreadable(place.lstrip(".") or "its top level", f"{first['msg']}.") from None
    derived = raw["dice"] == "derived"
    for key in ("commitment", "server_seed", "throws"):
        if derived and raw.get(key) is None:
            raise _unreadable(key, "Derived dice cannot be checked without it.")
    return Record(
        odds=_odds(raw["odds"]),
        pace=Pace(raw["pace"]),
        is_void=raw["status"] == "void",
        seats=[_seat(index, seat, derived) for index, seat in enumerate(raw["seats"])],
        frames=[
            FrameRow(row["seat"], row["frame"], FrameResult(Point(row["point"]), row["count"]))
            for row in raw["frames"]
        ],
        throws=[_throw(row) for row in raw.get("throws", [])],
        server_seed=bytes.fromhex(raw["server_seed"] or "") if derived else None,
        commitment=(raw.get("commitment") or "").lower(),
    )


def _seat(index: int, row: _Seat, derived: bool) -> SeatRow:
    try:
        seed = require_seed(row.get("seed")) if derived else ""
    except BadSeed as refusal:
        raise _unreadable(f"seats[{index}].seed", refusal.message) from None
    return SeatRow(row["seat"], seed, row["fee"], row["total"], row["payout"])


def _throw(row: _Throw) -> ThrowRow:
    point = Point(row["point"]) if row["point"] else None
    dice, kept = Dice(row["dice"]), Dice(row["kept"])
    return ThrowRow(row["seat"], row["frame"], row["throw"], dice, point, kept)


def _odds(document: dict[str, Any]) -> Odds:
    try:
        return _parse_odds(orjson.dumps(document))
    except (BadOdds, orjson.JSONEncodeError) as error:
        raise _unreadable("odds", str(error)) from None


@lru_cache(maxsize=64)
def _parse_odds(text: bytes) -> Odds:
    """An audit meets the same few odds in thousands of records."""
    return odds_from_document(orjson.loads(text))


def _unreadable(place: str, cause: str) -> UnreadableFile:
    return UnreadableFile(f"The game record cannot be read at {place}. {cause}")
