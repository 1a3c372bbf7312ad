"""Passing a tablet round: who has it, who is next, and the moves made on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from sqlalchemy.orm import Session

from bank.games.finding import get_game, lock_game
from bank.games.playing import make_move
from bank.games.seats import SeatState
from bank.games.state import GameState
from bank.games.storing import save
from bank.games.tablets import lock_tablet, walk_ins_at
from bank.refusals import NotYourTurn, StaleMove
from bank.rules import Move
from bank.store.models import Tablet


class Tap(NamedTuple):
    """Whom the screen showed, and how many moves they had made by then."""

    game_id: int
    seat: int
    step: int


class WalkIn(NamedTuple):
    game: GameState
    seat: SeatState

    def is_at(self, game_id: int | None, seat: int | None) -> bool:
        return (self.game.id, self.seat.number) == (game_id, seat)


@dataclass(frozen=True)
class Circle:
    """The walk-ins who share a tablet. They may be in several games at its table."""

    tablet: Tablet
    walk_ins: list[WalkIn]

    @cached_property
    def waiting(self) -> list[WalkIn]:
        """Those who could move now. Whoever has played fewest frames is first."""
        ready = (each for each in self.walk_ins if each.game.is_to_move(each.seat))
        return sorted(ready, key=lambda each: len(each.seat.sheet.frames))

    @cached_property
    def holder(self) -> WalkIn | None:
        """They keep it to the end of a frame, and after that only if they are next anyway."""
        for place, each in enumerate(self.waiting):
            if each.is_at(self.tablet.game_id, self.tablet.seat):
                is_same_frame = len(each.seat.sheet.frames) == self.tablet.frames
                return each if is_same_frame or place == 0 else None
        return None


def circle_of(
    session: Session, tablet: Tablet, read: Callable[[Session, int], GameState] = get_game
) -> Circle:
    walk_ins = []
    for game_id, accounts in walk_ins_at(session, tablet.table_id).items():
        game = read(session, game_id)
        seats = [game.seats[number - 1] for number in game.order] or game.seats
        walk_ins += [
            WalkIn(game, seat)
            for seat in seats
            if seat.account_id in accounts and not seat.on_autopilot
        ]
    return Circle(tablet, walk_ins)


def take_tablet(session: Session, key: str, tap: Tap, now: datetime) -> None:
    """Passing it costs nobody time, so the taker's clock starts afresh too."""
    circle = circle_of(session, lock_tablet(session, key), lock_game)
    taker = _who_tapped(circle, tap)
    if taker is not circle.holder:
        _put_in_hand(circle.tablet, taker)
        _restart_clocks(session, circle.waiting, now)


def move_on_tablet(
    session: Session, key: str, tap: Tap, moves: Sequence[Move], now: datetime
) -> None:
    circle = circle_of(session, lock_tablet(session, key), lock_game)
    mover = _who_tapped(circle, tap)
    if mover is not circle.holder:
        raise NotYourTurn(f"{mover.seat.name} has not taken the tablet yet.")
    _put_in_hand(circle.tablet, mover)
    # The others cannot move while the tablet is in use, so their time must not run out.
    _restart_clocks(session, [each for each in circle.waiting if each is not mover], now)
    for step, move in enumerate(moves, tap.step):
        make_move(session, tap.game_id, step, move, mover.seat.player, now)


def _who_tapped(circle: Circle, tap: Tap) -> WalkIn:
    for each in circle.waiting:
        if each.is_at(tap.game_id, tap.seat) and each.seat.step == tap.step:
            each.game.table.require_running()
            return each
    raise StaleMove("The game has moved on since then.", "step")


def _put_in_hand(tablet: Tablet, holder: WalkIn) -> None:
    tablet.game_id, tablet.seat = holder.game.id, holder.seat.number
    tablet.frames = len(holder.seat.sheet.frames)


def _restart_clocks(session: Session, walk_ins: list[WalkIn], now: datetime) -> None:
    timed = [each for each in walk_ins if each.seat.deadline]
    for game in {each.game.id: each.game for each in timed}.values():
        seats = (each.seat._replace(deadline=None) for each in timed if each.game is game)
        save(session, game, game.with_seats(*seats).with_clocks_wound(now))
