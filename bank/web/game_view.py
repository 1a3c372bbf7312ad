"""A game as one person sees it."""

import math
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from bank.accounts import Person
from bank.accounts.people import names_of
from bank.odds import Kind
from bank.odds.solver import Advice, Slip, advise, slips
from bank.rules import Dice, Pace, Play, Point, Sheet
from bank.store.models import Game, Seat, Status
from bank.tables.clock import falls_due
from bank.tables.corrections import is_correctable
from bank.tables.positions import (
    bank_play,
    moves_of,
    order_throws,
    play_of,
    played_for,
    roll_of,
    seats_to_move,
    sheet_of,
)
from bank.web.context import now, reading
from bank.web.felt import Felt, Prize, prizes

# A result this fresh is revealed; an older one is simply shown.
JUST_NOW = timedelta(seconds=8)


@dataclass(frozen=True)
class GameView:
    game: Game
    viewer: Person | None = None

    @cached_property
    def mine(self) -> Seat | None:
        return self.game.seat_of(self.viewer.id) if self.viewer else None

    @cached_property
    def to_move(self) -> list[Seat]:
        return seats_to_move(self.game)

    @property
    def is_my_turn(self) -> bool:
        return self.mine in self.to_move and not self.game.table.is_stopped

    @property
    def in_turns(self) -> bool:
        return self.game.table.pace is Pace.TURNS and len(self.game.seats) > 1

    @cached_property
    def last_to_move(self) -> Seat | None:
        moved = [seat for seat in self.game.seats if seat.moves]
        return max(moved, key=lambda seat: seat.moves[-1][0], default=None)

    @cached_property
    def shown(self) -> Seat | None:
        """Whose dice are on the felt. They stay there until the next player throws."""
        if not self.game.order or self.game.is_scored:
            return None
        if self.mine and (self.mine in self.to_move or not self.in_turns or self.game.is_over):
            return self.mine
        return self.last_to_move or self.seats[0]

    @cached_property
    def felt(self) -> Felt | None:
        return Felt(play_of(self.shown)) if self.shown else None

    @property
    def seats(self) -> list[Seat]:
        """In order of play, and best first once the game is over."""
        seats = [self.game.seats[number - 1] for number in self.game.order] or self.game.seats
        return sorted(seats, key=lambda seat: -(seat.total or 0))

    def place(self, seat: Seat) -> int:
        return 1 + sum((other.total or 0) > (seat.total or 0) for other in self.game.seats)

    def sheet(self, seat: Seat) -> Sheet:
        return sheet_of(seat)

    def played_for(self, seat: Seat) -> frozenset[Point]:
        return played_for(seat)

    @property
    def order_round(self) -> list[tuple[Seat, list[Dice]]]:
        game, throws = self.game, order_throws(self.game)
        return [(game.seats[number - 1], throws[number]) for number in game.order if throws]

    @property
    def seconds_left(self) -> int | None:
        seat = (
            self.mine if self.mine in self.to_move else self.to_move[0] if self.in_turns else None
        )
        due = falls_due(self.game.table, seat.deadline) if seat else None
        return max(0, math.ceil((due - now()).total_seconds())) if due else None

    @property
    def prizes(self) -> tuple[Prize | None, Prize | None]:
        if self.shown is None or self.felt is None:
            return None, None
        return prizes(self.game.odds, self.shown.fee, self.felt.play.sheet, self.felt.so_far)

    @property
    def hints(self) -> list[Advice]:
        frame = self.felt.play.frame if self.felt else None
        if not (self.is_my_turn and self.game.odds.hints and frame and len(frame.legal_moves) > 1):
            return []
        return advise(self.game.odds, frame)


class ResultView(GameView):
    """What may be shown only when the game is over."""

    @property
    def is_fresh(self) -> bool:
        return self.game.ended_at is not None and now() - self.game.ended_at < JUST_NOW

    @cached_property
    def bank(self) -> Play | None:
        return bank_play(self.game)

    @property
    def slips(self) -> list[Slip] | None:
        """My choices that cost chips. None where best play is not defined, or I made no choice."""
        game, mine = self.game, self.mine
        if mine is None or game.odds.kind is Kind.POT or game.status is Status.VOID:
            return None
        if all(auto for _, _, auto in mine.moves):
            return None
        return slips(game.odds, moves_of(mine), roll_of(mine))

    @property
    def scorers(self) -> list[str]:
        return sorted(names_of(reading(), (scorer for _, scorer in self.game.scored)).values())

    @property
    def is_correctable(self) -> bool:
        return is_correctable(self.game)
