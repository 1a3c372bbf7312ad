"""What must be stored about a game for its record to be written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bank.odds import Odds
from bank.rules import FrameResult, Move, Pace


class LoggedMove(NamedTuple):
    tick: int
    """Orders the moves of all the seats in a game."""
    move: Move
    auto: bool = False
    """Whether the service made the move on the player's behalf."""


class SeatFacts(NamedTuple):
    """A seat has a seed and moves when dice are derived, and frames when they are entered."""

    seat: int
    account: int
    fee: int
    seed: str | None = None
    seed_by_server: bool = False
    moves: Sequence[LoggedMove] = ()
    frames: Sequence[FrameResult] = ()


@dataclass(frozen=True, slots=True)
class GameFacts:
    game: int
    odds: Odds
    odds_document: dict[str, Any]
    """As it was published. Today's way of writing the same odds might differ."""
    pace: Pace
    server_seed: bytes | None = field(repr=False)
    """None when staff scored real dice."""
    seats: Sequence[SeatFacts]
    bank_frames: Sequence[FrameResult] = ()
    entered_by: Sequence[int] = ()
    started: bool = True
