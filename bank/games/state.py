"""A game as a frozen snapshot. Every change gives a new one, which `save` stores."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, Self

from bank.accounts import Person, Role
from bank.fairness import DiceSource
from bank.odds import Odds
from bank.refusals import (
    GameNotStarted,
    GameOver,
    GameStarted,
    NotSeated,
    NotYourTurn,
    RealDice,
    StaleMove,
)
from bank.rules import HouseRules, Move, Pace, Play, Sheet, parse_move
from bank.rules.point import POINTS
from bank.store.models import DiceKind, Hold, Status
from bank.tables.state import TableState
from bank.words import _

# One object for a game, since it is a key of `replayed`.
dice_source = lru_cache(maxsize=512)(DiceSource)


@lru_cache(maxsize=8192)
def replayed(rules: HouseRules, source: DiceSource, seat: int, moves: tuple[str, ...]) -> Play:
    """A seat that has not moved is not replayed, and one that has costs only its new moves."""
    if not moves:
        return Play.start(rules)
    earlier = replayed(rules, source, seat, moves[:-1])
    return earlier.move(parse_move(moves[-1]), source.roll_for(seat))


class Mover(StrEnum):
    PLAYER = "player"
    # The computer, because it was asked to, or because the player's time ran out.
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
    # Their account's, as the name is.
    has_more_time: bool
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


# After this long with no move, a game with no clock is played out.
SILENCE = timedelta(days=1)


class Turn(NamedTuple):
    account_id: int
    # How many moves they had made when they chose this one.
    step: int
    move: Move


class ScoredFrame(NamedTuple):
    seat: int
    scorer: int


@dataclass(frozen=True)
class GameState:
    """The columns of `Game` say what each field means."""

    id: int
    table: TableState
    odds_id: int
    odds: Odds
    # As it was published, which is what a record must hold.
    odds_document: str
    status: Status
    dice: DiceKind
    offered_to: int | None
    invite_code: str | None = field(repr=False)
    server_seed: bytes | None = field(repr=False)
    mix: str | None
    order: tuple[int, ...]
    frames_played: int
    version: int
    ended_at: datetime | None
    deadline: datetime | None
    bank_sheet: Sheet
    scored: tuple[ScoredFrame, ...]
    rematch_by: int | None
    rematch_at: datetime | None
    rematch_game_id: int | None
    # A move reads only the mover's.
    seats_read: tuple[SeatState, ...]
    is_whole: bool

    @property
    def seat_count(self) -> int:
        return len(self.order or self.seats)

    @property
    def seats(self) -> tuple[SeatState, ...]:
        """In the order of their numbers."""
        if not self.is_whole:
            raise LookupError(f"Only some of game {self.id}'s seats were read.")
        return self.seats_read

    @property
    def is_over(self) -> bool:
        return self.status not in (Status.GATHERING, Status.PLAYING)

    @property
    def uses_real_dice(self) -> bool:
        return self.dice is DiceKind.ENTERED

    @property
    def is_among_friends(self) -> bool:
        return self.invite_code is not None

    @property
    def has_declined_win(self) -> bool:
        return any(seat.hold is Hold.DECLINED for seat in self.seats)

    @property
    def are_sheets_full(self) -> bool:
        return self.frames_played == len(POINTS) * len(self.order)

    @property
    def to_move(self) -> list[SeatState]:
        """In order of play."""
        return list(filter(self.is_to_move, (self.seats[number - 1] for number in self.order)))

    @property
    def dice_source(self) -> DiceSource:
        if self.server_seed is None or self.mix is None:
            raise ValueError(f"Game {self.id} has real dice, or has not started.")
        return dice_source(self.server_seed, self.mix)

    def seat_of(self, account_id: int | None) -> SeatState | None:
        return next((seat for seat in self.seats_read if seat.account_id == account_id), None)

    def is_to_move(self, seat: SeatState) -> bool:
        if self.status is not Status.PLAYING or self.uses_real_dice or seat.sheet.is_full:
            return False
        next_in_turn = self.order[self.frames_played % len(self.order)]
        return self.table.pace is Pace.TOGETHER or seat.number == next_in_turn

    def play_of(self, seat: SeatState) -> Play:
        if not seat.moves:
            return Play.start(self.odds.rules)
        moves = tuple(made.move for made in seat.moves)
        return replayed(self.odds.rules, self.dice_source, seat.number, moves)

    def require_seat(self, account_id: int) -> SeatState:
        if (seat := self.seat_of(account_id)) is None:
            raise NotSeated(_("You have no seat in this game."))
        return seat

    def require_unfinished(self) -> None:
        if self.is_over:
            raise GameOver(_("This game is over."))

    def require_gathering(self) -> None:
        self.require_unfinished()
        if self.status is not Status.GATHERING:
            raise GameStarted(_("This game has started."))

    def require_playing(self) -> None:
        self.require_unfinished()
        if self.status is Status.GATHERING:
            raise GameNotStarted(_("This game has not started."))
        if self.uses_real_dice:
            raise RealDice(_("This game is played with real dice, and staff enter the frames."))

    def with_seats(self, *changed: SeatState) -> Self:
        by_number = {seat.number: seat for seat in changed}
        seats = tuple(by_number.get(seat.number, seat) for seat in self.seats_read)
        return replace(self, seats_read=seats)

    def after(self, turn: Turn, now: datetime) -> Self:
        seat = self.require_seat(turn.account_id)
        self.require_playing()
        self.table.require_running()
        if turn.step != seat.step:
            raise StaleMove(_("The game has moved on since then."), "step")
        if not self.is_to_move(seat):
            raise NotYourTurn(_("It is not your turn."))
        return self.with_moves(seat, [turn.move], Mover.PLAYER).with_clocks_wound(now)

    def with_moves(self, seat: SeatState, moves: list[Move], by: Mover) -> Self:
        """The engine refuses any that is illegal."""
        made = (MadeMove(tick, str(move), by) for tick, move in enumerate(moves, self.version + 1))
        moved = seat._replace(moves=(*seat.moves, *made))
        sheet = self.play_of(moved).sheet
        if finished := len(sheet.frames) - len(seat.sheet.frames):
            moved = moved._replace(sheet=sheet, deadline=None)
        return replace(
            self.with_seats(moved),
            version=self.version + len(moves),
            frames_played=self.frames_played + finished,
        )

    def with_clocks_wound(self, now: datetime) -> Self:
        """A turn is a whole frame, so only a seat whose frame has just come round gets new time."""
        if self.table.turn_seconds is None:
            return replace(self, deadline=now + SILENCE)
        waiting = [
            seat
            if seat.deadline
            else seat._replace(deadline=now + self.table.turn(seat.has_more_time))
            for seat in filter(self.is_to_move, self.seats_read)
        ]
        # The seats that were not read fall due no sooner than the game did.
        due = [seat.deadline for seat in waiting] + [None if self.is_whole else self.deadline]
        return replace(self.with_seats(*waiting), deadline=min(filter(None, due), default=None))
