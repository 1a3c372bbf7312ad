"""A game as one person sees it, with everyone's sheets and chances."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from flask import get_template_attribute
from markupsafe import Markup

from bank.accounts import Person
from bank.games.positions import order_throws, played_for
from bank.games.state import GameState, Mover, SeatState
from bank.games.storing import with_every_seat
from bank.odds.solver import Advice, advise, winning_chances
from bank.rules import Dice, Pace, Point, Sheet
from bank.store.models import Status
from bank.web.context import now, reading, service
from bank.web.languages import language
from bank.web.views.dice import Bonus, DiceView, Prize, bonuses, prizes
from bank.web.views.figures import percent
from bank.words import joined

# More seats than this do not fit a phone's screen together.
CROWD = 6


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
        return self._is_mine_to_move and not self.game.table.is_stopped

    @property
    def _is_mine_to_move(self) -> bool:
        return self.mine is not None and self.game.is_to_move(self.mine)

    @property
    def in_turns(self) -> bool:
        return self.game.table.pace is Pace.TURNS and self.game.seat_count > 1

    @property
    def is_crowded(self) -> bool:
        return self.game.seat_count > CROWD

    @property
    def plays_in_a_crowd(self) -> bool:
        """Then my page needs only my own seat, and hears of the others' now and then."""
        is_playing = self.game.status is Status.PLAYING and not self.game.uses_real_dice
        return is_playing and self.mine is not None and self.is_crowded and not self.in_turns

    @property
    def has_frames_left(self) -> bool:
        return self.mine is not None and not self.mine.sheet.is_full

    @property
    def is_played_for(self) -> bool:
        return self.mine is not None and self.mine.on_autopilot and self.has_frames_left

    @property
    def call(self) -> str:
        """Changes whenever I should be called to the dice, and is empty while I am not wanted.

        A game played all at once calls only at its start, and a table for one never does.
        """
        if not (self.mine and self.is_my_turn and self.game.table.seats > 1):
            return ""
        return f"{self.game.id}:{len(self.mine.sheet.frames) if self.in_turns else 0}"

    @cached_property
    def missed_frames(self) -> range:
        """The numbers of the frames that the computer has played for me since my own last move."""
        mine = self.mine
        if mine is None or mine.on_autopilot:
            return range(0)
        step = mine.step
        while step and mine.moves[step - 1].is_by_the_service:
            step -= 1
        if step == mine.step:
            return range(0)
        before = self.game.play_of(mine._replace(moves=mine.moves[:step])).sheet
        return range(len(before.frames) + 1, len(mine.sheet.frames) + 1)

    @property
    def time_ran_out(self) -> bool:
        return bool(self.mine and self.missed_frames and self.mine.moves[-1].by is Mover.CLOCK)

    @cached_property
    def last_to_move(self) -> SeatState | None:
        moved = [seat for seat in self.game.seats if seat.moves]
        return max(moved, key=lambda seat: seat.moves[-1].tick, default=None)

    @cached_property
    def shown(self) -> SeatState | None:
        """Whose sheet is beside the dice."""
        if not self.game.order or self.game.uses_real_dice:
            return None
        if self.in_turns and self.to_move:
            return self.to_move[0]
        return self.mine or self.last_to_move or self.seats[0]

    @cached_property
    def thrower(self) -> SeatState | None:
        """Whose dice are on the table. They stay there until the next player throws."""
        return (self.in_turns and self.last_to_move) or self.shown

    @cached_property
    def dice_view(self) -> DiceView | None:
        return self.dice_view_of(self.shown) if self.shown else None

    def dice_view_of(self, seat: SeatState) -> DiceView:
        return DiceView(self.game.play_of(seat), aims_high=not self.game.odds.terms.lowest_wins)

    @property
    def seats(self) -> list[SeatState]:
        """In order of play, and best first once the game is over."""
        seats = [self.game.seats[number - 1] for number in self.game.order] or self.game.seats
        return sorted(seats, key=lambda seat: -self._merit(seat))

    @property
    def rows(self) -> list[SeatState]:
        """In a crowd my own sheet comes first, or I would have to hunt for it."""
        return sorted(self.seats, key=lambda seat: self.is_crowded and seat is not self.mine)

    def place(self, seat: SeatState) -> int:
        return 1 + sum(self._merit(other) > self._merit(seat) for other in self.game.seats)

    def _merit(self, seat: SeatState) -> int:
        return self.game.odds.terms.merit(seat.total or 0)

    def sheet(self, seat: SeatState) -> Sheet:
        return seat.sheet

    def played_for(self, seat: SeatState) -> set[Point]:
        return played_for(self.game, seat)

    @cached_property
    def order_round(self) -> list[tuple[SeatState, list[Dice]]]:
        game, throws = self.game, order_throws(self.game)
        return [(game.seats[number - 1], throws[number]) for number in game.order if throws]

    @property
    def seconds_left(self) -> int | None:
        seat = self.mine if self._is_mine_to_move else self.to_move[0] if self.in_turns else None
        due = self.game.table.falls_due(seat.deadline, seat.has_more_time) if seat else None
        return max(0, math.ceil((due - now()).total_seconds())) if due else None

    @property
    def prizes(self) -> tuple[Prize | None, Prize | None]:
        if self.shown is None or self.dice_view is None:
            return None, None
        return prizes(self.game.odds, self.shown.fee, self.dice_view)

    def bonuses(self, sheet: Sheet) -> list[Bonus]:
        return bonuses(self.game.odds, sheet)

    @property
    def hints(self) -> list[Advice]:
        frame = self.dice_view.play.frame if self.dice_view else None
        if not (self.is_my_turn and self.game.odds.hints and frame and len(frame.legal_moves) > 1):
            return []
        return advise(self.game.odds, frame, self.mine.fee if self.mine else None)


# The solver's rounding errors are far smaller than this.
_CERTAIN = 1 - 1e-12


def chances_to_win(game: GameState) -> dict[int, str]:
    """By account. It is empty unless the players are playing each other now."""
    if game.status is not Status.PLAYING or not game.odds.terms.is_among_players:
        return {}
    chances = winning_chances(game.odds.terms, [seat.sheet for seat in game.seats])
    return {
        seat.account_id: chance_words(chance)
        for seat, chance in zip(game.seats, chances, strict=True)
    }


def chance_words(chance: float) -> str:
    """Rounding never calls a game that is still open."""
    if 0 < chance < 0.01:
        return joined(["<", percent(0.01, 0)], "")
    return joined([">", percent(0.99, 0)], "") if 0.99 < chance < _CERTAIN else percent(chance, 0)


# After this the crowd has looked, and a name in it may be erased.
SHARED_AFTER_THE_END = timedelta(minutes=1)
MOST_GAMES_SHARED = 32


class SheetRow(NamedTuple):
    account_id: int
    is_to_move: bool
    is_played_for: bool
    cells: Markup
    # Apart, since not every onlooker is shown it. Empty until the game is over.
    paid: Markup
    drawn_from: object


def sheet_rows(view: GameView, is_mine_first: bool = True) -> list[SheetRow]:
    """In a crowd my own sheet comes first, or I would have to hunt for it."""
    game = view.game
    if not view.is_crowded:
        return _drawn(game)
    is_old = game.ended_at is not None and now() - game.ended_at > SHARED_AFTER_THE_END
    mine = view.mine.account_id if view.mine and is_mine_first else None
    return sorted(_drawn(game) if is_old else _shared(game), key=lambda row: row.account_id != mine)


def _shared(game: GameState) -> list[SheetRow]:
    is_by_frames = game.status is Status.PLAYING and not game.uses_real_dice
    version = (game.status, game.frames_played if is_by_frames else game.version)
    drawn, key = service().drawn_sheets, (game.id, language().code)
    drawn_for, rows = drawn.get(key, (None, []))
    if drawn_for != version:
        rows = _drawn(game, rows)
        if len(drawn) >= MOST_GAMES_SHARED:
            drawn.clear()
        drawn[key] = version, rows
    return rows


def _drawn(game: GameState, earlier: Iterable[SheetRow] = ()) -> list[SheetRow]:
    """An earlier row is kept if nothing that it shows has changed."""
    view = GameView(with_every_seat(reading(), game))
    cells, rows = get_template_attribute("macros/sheets.html", "seat_cells"), []
    paid_cell = get_template_attribute("macros/sheets.html", "paid_cell")
    before = {row.account_id: row for row in earlier}
    for seat in view.seats:
        is_to_move = view.in_turns and game.is_to_move(seat)
        drawn_from, row = (seat, is_to_move, game.status), before.get(seat.account_id)
        # Once the game is over, a place depends on the other sheets too.
        if row is None or row.drawn_from != drawn_from or game.is_over:
            place = view.place(seat) if seat.total is not None and game.seat_count > 1 else None
            played_for = view.played_for(seat)
            drawn = cells(seat, place, played_for)
            paid = paid_cell(seat) if game.is_over else Markup()
            row = SheetRow(seat.account_id, is_to_move, bool(played_for), drawn, paid, drawn_from)
        rows.append(row)
    return rows
