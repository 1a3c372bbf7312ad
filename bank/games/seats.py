"""One player's part in a game."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from bank.accounts import Person, Role
from bank.rules import Sheet
from bank.store.models import Hold


class Mover(StrEnum):
    PLAYER = "player"
    # The service, because it was asked to, or because the player's time ran out.
    AUTOPILOT = "autopilot"
    CLOCK = "clock"


class MadeMove(NamedTuple):
    # The game's version, which orders moves across seats.
    tick: int
    # As `parse_move` reads it. Its dice are derived again, and never stored.
    move: str
    by: Mover

    @property
    def is_by_the_service(self) -> bool:
        return self.by is not Mover.PLAYER


class SeatState(NamedTuple):
    """The columns of `Seat` say what each field means."""

    account_id: int
    name: str
    sheet: Sheet
    moves: tuple[MadeMove, ...]
    number: int
    fee: int
    seed: str | None
    seed_by_server: bool
    entered_at: datetime
    deadline: datetime | None = None
    on_autopilot: bool = False
    total: int | None = None
    payout: int | None = None
    hold: Hold | None = None
    night: int | None = None
    won: int | None = None
    has_news: bool = False
    played_low: bool = False

    @property
    def player(self) -> Person:
        return Person(self.account_id, self.name, Role.PLAYER)

    @property
    def step(self) -> int:
        return len(self.moves)
