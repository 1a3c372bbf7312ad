"""A game as one person sees it."""

import math
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from bank.accounts import Person
from bank.accounts.people import names_of
from bank.games.corrections import is_correctable
from bank.games.positions import bank_play, order_throws, played_for
from bank.games.seats import Mover, SeatState
from bank.games.state import GameState
from bank.odds.solver import Advice, Slip, advise, slips
from bank.rules import Dice, Pace, Play, Point, Sheet, Throw, parse_move
from bank.store.models import Status
from bank.web.context import now, reading
from bank.web.views.felt import Bonus, Felt, Prize, bonuses, prizes

# A result this fresh is revealed; an older one is simply shown.
JUST_NOW = timedelta(seconds=8)
# More seats than this do not fit a phone's screen together.
CROWD = 6
_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


@dataclass(frozen=True)
class GameView:
    game: GameState
    viewer: Person | None = None

    @cached_property
    def mine(self) -> SeatState | None:
        return self.game.seat_of(self.viewer.id) if self.viewer else None

    @cached_property
    def to_move(self) -> list[SeatState]:
        return self.game.to_move

    @property
    def is_my_turn(self) -> bool:
        return self.mine in self.to_move and not self.game.table.is_stopped

    @property
    def in_turns(self) -> bool:
        return self.game.table.pace is Pace.TURNS and len(self.game.seats) > 1

    @property
    def is_crowded(self) -> bool:
        return len(self.game.seats) > CROWD

    @property
    def has_frames_left(self) -> bool:
        return self.mine is not None and not self.mine.sheet.is_full

    @property
    def is_played_for(self) -> bool:
        return self.mine is not None and self.mine.on_autopilot and self.has_frames_left

    @property
    def has_turns_to_come(self) -> bool:
        is_mine_to_play = self.has_frames_left and not self.is_played_for
        return bool(self.to_move) and self.in_turns and is_mine_to_play

    @property
    def call(self) -> str:
        """Changes whenever I should be called to the dice, and is empty while I am not wanted.

        A game played all at once calls only at its start, and a table for one never does.
        """
        if not (self.mine and self.is_my_turn and self.game.table.seats > 1):
            return ""
        return f"{self.game.id}:{len(self.mine.sheet.frames) if self.in_turns else 0}"

    @property
    def missed_frame(self) -> int | None:
        """The frame that the service last played for me, until I move again."""
        mine = self.mine
        if mine and mine.moves and mine.moves[-1].is_by_the_service and not mine.on_autopilot:
            return len(mine.sheet.frames)
        return None

    @property
    def time_ran_out(self) -> bool:
        return bool(self.mine and self.missed_frame and self.mine.moves[-1].by is Mover.CLOCK)

    @cached_property
    def last_to_move(self) -> SeatState | None:
        moved = [seat for seat in self.game.seats if seat.moves]
        return max(moved, key=lambda seat: seat.moves[-1].tick, default=None)

    @cached_property
    def shown(self) -> SeatState | None:
        """Whose sheet is beside the felt."""
        if not self.game.order or self.game.is_scored:
            return None
        if self.in_turns and self.to_move:
            return self.to_move[0]
        return self.mine or self.last_to_move or self.seats[0]

    @cached_property
    def thrower(self) -> SeatState | None:
        """Whose dice are on the felt. They stay there until the next player throws."""
        return (self.in_turns and self.last_to_move) or self.shown

    @cached_property
    def felt(self) -> Felt | None:
        return self.felt_of(self.shown) if self.shown else None

    def felt_of(self, seat: SeatState) -> Felt:
        return Felt(self.game.play_of(seat))

    @property
    def seats(self) -> list[SeatState]:
        """In order of play, and best first once the game is over."""
        seats = [self.game.seats[number - 1] for number in self.game.order] or self.game.seats
        return sorted(seats, key=lambda seat: -(seat.total or 0))

    @property
    def rows(self) -> list[SeatState]:
        """In a crowd my own sheet comes first, or I would have to hunt for it."""
        return sorted(self.seats, key=lambda seat: self.is_crowded and seat is not self.mine)

    def place(self, seat: SeatState) -> int:
        return 1 + sum((other.total or 0) > (seat.total or 0) for other in self.game.seats)

    def sheet(self, seat: SeatState) -> Sheet:
        return seat.sheet

    def played_for(self, seat: SeatState) -> set[Point]:
        return played_for(self.game, seat)

    @property
    def order_round(self) -> list[tuple[SeatState, list[Dice]]]:
        game, throws = self.game, order_throws(self.game)
        return [(game.seats[number - 1], throws[number]) for number in game.order if throws]

    @property
    def seconds_left(self) -> int | None:
        seat = (
            self.mine if self.mine in self.to_move else self.to_move[0] if self.in_turns else None
        )
        due = self.game.table.falls_due(seat.deadline) if seat else None
        return max(0, math.ceil((due - now()).total_seconds())) if due else None

    @property
    def prizes(self) -> tuple[Prize | None, Prize | None]:
        if self.shown is None or self.felt is None:
            return None, None
        return prizes(self.game.odds, self.shown.fee, self.felt)

    def bonuses(self, sheet: Sheet) -> list[Bonus]:
        return bonuses(self.game.odds, sheet)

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
    def last_throws(self) -> list[tuple[SeatState, Felt]]:
        """Mine, and the one that ended a game in turns: the result replaces the felt at once."""
        if self.game.status is Status.VOID or self.game.is_scored:
            return []
        seats = dict.fromkeys([self.mine, self.thrower])
        return [(seat, self.felt_of(seat)) for seat in seats if seat]

    @property
    def my_place(self) -> str | None:
        mine, seats = self.mine, self.game.seats
        if mine is None or mine.total is None or len(seats) == 1:
            return None
        place = self.place(mine)
        ending = "th" if 10 < place % 100 < 14 else _ENDINGS.get(place % 10, "th")
        is_tied = sum(seat.total == mine.total for seat in seats) > 1
        return f"{'joint ' if is_tied else ''}{place}{ending} of {len(seats)}"

    @property
    def slips(self) -> list[Slip] | None:
        """My choices that cost chips. None where best play is not defined, or I made no choice."""
        game, mine = self.game, self.mine
        if mine is None or game.odds.terms.is_among_players or game.status is Status.VOID:
            return None
        if all(made.is_by_the_service or made.move == str(Throw()) for made in mine.moves):
            return None
        moves = [parse_move(made.move) for made in mine.moves]
        return slips(game.odds, moves, game.dice_source.roll_for(mine.number))

    @property
    def scorers(self) -> list[str]:
        return sorted(names_of(reading(), (scorer for _, scorer in self.game.scored)).values())

    @property
    def is_correctable(self) -> bool:
        return is_correctable(self.game)
