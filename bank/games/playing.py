"""Making moves, whether the player chooses them or the computer does."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy.orm import Session

from bank.accounts import DESK, Person
from bank.fairness import DiceSource
from bank.games.settling import settle
from bank.games.state import SILENCE, GameState, Mover, SeatState, Turn
from bank.games.storing import lock_game, save, with_every_seat
from bank.odds.solver import best_move
from bank.rules import Move, Pace
from bank.store.models import Status


def begin(session: Session, game: GameState, actor_id: int, now: datetime) -> GameState:
    started = replace(game, status=Status.PLAYING, order=tuple(seat.number for seat in game.seats))
    if game.server_seed is None:
        return save(session, game, replace(started, deadline=now + SILENCE))
    source = DiceSource.of(game.server_seed, (seat.seed or "" for seat in game.seats))
    order = source.order_round(len(game.seats), game.table.pace).order
    return carry_on(session, game, replace(started, mix=source.mix, order=order), actor_id, now)


def make_move(
    session: Session, game_id: int, step: int, move: Move, player: Person, now: datetime
) -> GameState:
    """Reads only the mover's seat, unless the move passes the turn or ends the game."""
    game = lock_game(session, game_id, only_for=player.id)
    moved = save(session, game, game.after(Turn(player.id, step, move), now))
    passes_turn = game.table.pace is Pace.TURNS and moved.frames_played > game.frames_played
    if not (passes_turn or moved.are_sheets_full):
        return moved
    whole = with_every_seat(session, moved)
    return carry_on(session, whole, whole, player.id, now)


def set_autopilot(
    session: Session, game_id: int, player_id: int, is_on: bool, actor: Person, now: datetime
) -> GameState:
    """The computer plays each of this player's turns as it comes, until they take over again."""
    game = lock_game(session, game_id)
    seat = game.require_seat(player_id)
    game.require_playing()
    if actor.id == player_id:
        game.table.require_running()
    else:
        actor.require(*DESK)
    changed = game.with_seats(seat._replace(on_autopilot=is_on))
    return carry_on(session, game, changed, actor.id, now)


def play_out_one(
    session: Session, game: GameState, actor_id: int | None, now: datetime
) -> GameState:
    """Hands one more seat to the computer. Call it until the game is over, each time in a
    transaction of its own, so that others' taps get in between."""
    changed = game.with_seats(game.to_move[0]._replace(on_autopilot=True))
    return carry_on(session, game, changed, actor_id, now)


def carry_on(
    session: Session, game: GameState, changed: GameState, actor_id: int | None, now: datetime
) -> GameState:
    """Saves a change, with whatever the computer then plays. It waits for a person, or settles."""
    while absent := [seat for seat in changed.to_move if seat.on_autopilot]:
        for seat in absent:
            changed = with_frame_played(changed, seat, Mover.AUTOPILOT)
    if changed.are_sheets_full:
        return settle(session, save(session, game, changed), actor_id, now)
    return save(session, game, changed.with_clocks_wound(now))


def with_frame_played(game: GameState, seat: SeatState, by: Mover) -> GameState:
    """Best play at the seat's own fee. In a pot, play for the best average total."""
    play, roll, moves = game.play_of(seat), game.dice_source.roll_for(seat.number), []
    while play.frame and play.sheet == seat.sheet:
        moves.append(best_move(game.odds, play.frame, seat.fee))
        play = play.move(moves[-1], roll)
    return game.with_moves(seat, moves, by)
