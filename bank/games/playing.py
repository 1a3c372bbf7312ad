"""Making moves, whether the player chooses them or the service does."""

from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from bank.accounts import DESK, Person
from bank.games.finding import (
    lock_copy,
    lock_game,
    require_running,
    require_seat,
    require_unfinished,
)
from bank.games.positions import dice_source, play_of, roll_of, seats_to_move
from bank.games.settling import settle
from bank.games.storing import save_moves
from bank.odds.solver import best_move
from bank.refusals import GameNotStarted, NotYourTurn, RealDice, StaleMove
from bank.rules import Move, Play
from bank.store.models import Game, Seat, Status

# After this long with no move, a game with no clock is played out.
SILENCE = timedelta(days=1)


def begin(session: Session, game: Game, actor_id: int, now: datetime) -> None:
    game.status = Status.PLAYING
    game.version += 1
    if game.is_scored:
        game.order, game.deadline = [seat.number for seat in game.seats], now + SILENCE
    else:
        game.order = list(dice_source(game).order_round(len(game.seats), game.table.pace).order)
        carry_on(session, game, actor_id, now)


def make_move(
    session: Session, game_id: int, step: int, move: Move, player: Person, now: datetime
) -> Game:
    game = lock_copy(session, game_id)
    seat = require_seat(game, player.id)
    _require_playing(game)
    require_running(game.table)
    if step != seat.step:
        raise StaleMove("The game has moved on since then.", "step")
    if seat not in seats_to_move(game):
        raise NotYourTurn("It is not your turn.")
    _apply(seat, play_of(seat), move)
    goes_on = _await_a_person(game, now)
    save_moves(session, game)
    if not goes_on:
        game = lock_game(session, game_id)
        settle(session, game, player.id, now)
    return game


def set_autopilot(
    session: Session, game_id: int, player_id: int, is_on: bool, actor: Person, now: datetime
) -> Game:
    """The service plays each of this player's turns as it comes, until they take over again."""
    game = lock_game(session, game_id)
    seat = require_seat(game, player_id)
    _require_playing(game)
    if actor.id == player_id:
        require_running(game.table)
    else:
        actor.require(*DESK)
    seat.on_autopilot = is_on
    game.version += 1
    carry_on(session, game, actor.id, now)
    return game


def play_out(session: Session, game: Game, actor_id: int | None, now: datetime) -> None:
    for seat in game.seats:
        seat.on_autopilot = True
    carry_on(session, game, actor_id, now)


def play_frame(seat: Seat) -> None:
    """Best play, or score play in a pot."""
    play, frames = play_of(seat), len(seat.frames)
    while play.frame and len(seat.frames) == frames:
        play = _apply(seat, play, best_move(seat.game.odds, play.frame), auto=True)


def carry_on(session: Session, game: Game, actor_id: int | None, now: datetime) -> None:
    """After any change: waits for a person, or settles."""
    if not _await_a_person(game, now):
        settle(session, game, actor_id, now)


def _await_a_person(game: Game, now: datetime) -> bool:
    """Plays the seats on autopilot, and says whether anyone is then left to move."""
    waiting = seats_to_move(game)
    while absent := [seat for seat in waiting if seat.on_autopilot]:
        for seat in absent:
            play_frame(seat)
        waiting = seats_to_move(game)
    if waiting:
        _wind_clocks(game, waiting, now)
    return bool(waiting)


def _require_playing(game: Game) -> None:
    require_unfinished(game)
    if game.status is Status.GATHERING:
        raise GameNotStarted("This game has not started.")
    if game.is_scored:
        raise RealDice("This game is played with real dice, and staff enter the frames.")


def _apply(seat: Seat, play: Play, move: Move, *, auto: bool = False) -> Play:
    play = play.move(move, roll_of(seat))
    seat.game.version += 1
    seat.moves = [*seat.moves, [seat.game.version, str(move), auto]]
    if len(play.sheet.frames) > len(seat.frames):
        seat.frames = [[frame.point.value, frame.count] for frame in play.sheet.frames]
        seat.deadline = None
    return play


def _wind_clocks(game: Game, waiting: list[Seat], now: datetime) -> None:
    """A turn is a whole frame, so only a seat whose frame has just come round gets new time."""
    if game.table.turn_seconds is None:
        game.deadline = now + SILENCE
        return
    for seat in waiting:
        seat.deadline = seat.deadline or now + timedelta(seconds=game.table.turn_seconds)
    game.deadline = min(seat.deadline for seat in waiting if seat.deadline)
