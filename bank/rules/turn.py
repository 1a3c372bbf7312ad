"""Whose turn it is."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from bank.rules.sheet import Sheet


class Pace(StrEnum):
    TURNS = "turns"
    TOGETHER = "together"


def to_move(order: Sequence[int], sheets: Mapping[int, Sheet], pace: Pace) -> tuple[int, ...]:
    """The seats that may move, in order of play. There are none once every sheet is full."""
    playing = tuple(seat for seat in order if not sheets[seat].is_full)
    if pace == Pace.TOGETHER or not playing:
        return playing
    return (min(playing, key=lambda seat: len(sheets[seat].frames)),)
