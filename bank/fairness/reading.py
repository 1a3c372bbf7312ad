"""From a record of unknown origin to one of the right shape, or a refusal that names the place."""

from functools import lru_cache
from typing import Any

import orjson
from pydantic import TypeAdapter, ValidationError

from bank.fairness.record import Record
from bank.fairness.seeds import require_seed
from bank.odds import Odds, stored_odds
from bank.refusals import BadOdds, BadSeed, UnreadableFile

_SHAPE = TypeAdapter(Record)


def read_record(document: object) -> tuple[Record, Odds]:
    """Its shape can then be trusted; what it says cannot, until checked."""
    try:
        record = _SHAPE.validate_python(document)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        raise _unreadable(place.lstrip(".") or "its top level", f"{first['msg']}.") from None
    if record["dice"] == "derived":
        _require_what_derives_dice(record)
    return record, _odds(record["odds"])


def _require_what_derives_dice(record: Record) -> None:
    for key in ("commitment", "server_seed", "throws"):
        if record.get(key) is None:
            raise _unreadable(key, "Derived dice cannot be checked without it.")
    for index, seat in enumerate(record["seats"]):
        try:
            require_seed(seat.get("seed"))
        except BadSeed as refusal:
            raise _unreadable(f"seats[{index}].seed", refusal.message) from None


def _odds(document: dict[str, Any]) -> Odds:
    try:
        return _parse_odds(orjson.dumps(document))
    except (BadOdds, orjson.JSONEncodeError) as error:
        raise _unreadable("odds", str(error)) from None


@lru_cache(maxsize=64)
def _parse_odds(text: bytes) -> Odds:
    """An audit meets the same few odds in thousands of records."""
    return stored_odds(orjson.loads(text))


def _unreadable(place: str, cause: str) -> UnreadableFile:
    return UnreadableFile(f"The game record cannot be read at {place}. {cause}")
