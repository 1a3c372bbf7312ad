"""Starting a game and making its moves."""

from datetime import datetime

from sqlalchemy.orm import Session

from bank.accounts import Person
from bank.refusals import NotYourTurn, StaleMove
from bank.rules import Move, Play
from bank.store.models import Game, Seat, Status
from bank.tables.games import lock_game, require_seat, require_unfinished
from bank.tables.positions import dice_source, play_of, roll_of, seats_to_move
from bank.tables.settling import settle


def begin(game: Game, now: datetime) -> None:
    game.order = list(dice_source(game).order_round(len(game.seats), game.table.pace).order)
    game.status = Status.PLAYING
    game.version += 1


def make_move(
    session: Session, game_id: int, step: int, move: Move, player: Person, now: datetime
) -> Game:
    game = lock_game(session, game_id)
    seat = require_seat(game, player.id)
    require_unfinished(game)
    if step != seat.step:
        raise StaleMove("The game has moved on since then.", "step")
    if seat not in seats_to_move(game):
        raise NotYourTurn("It is not your turn.")
    _apply(seat, play_of(seat), move)
    if not seats_to_move(game):
        settle(session, game, player.id, now)
    return game


def _apply(seat: Seat, play: Play, move: Move, *, auto: bool = False) -> Play:
    play = play.move(move, roll_of(seat))
    seat.game.version += 1
    seat.moves = [*seat.moves, [seat.game.version, str(move), auto]]
    if len(play.sheet.frames) > len(seat.frames):
        seat.frames = [[frame.point.value, frame.count] for frame in play.sheet.frames]
    return play
