"""Deadlines: which have fallen due, and what happens then."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.games.finding import lock_game
from bank.games.playing import carry_on, play_out_one, with_frame_played
from bank.games.seats import Mover
from bank.games.settling import refund
from bank.games.storing import save
from bank.store.models import Game, Room, Status, Table
from bank.tables.state import TABLE_COLUMNS, TableState

HEARTBEAT = timedelta(seconds=2)
# With no heartbeat for this long, no server was running and nobody could have moved.
OUTAGE = timedelta(seconds=6)


def overdue_games(session: Session, now: datetime) -> list[int]:
    late = select(Game.id, Game.deadline, *TABLE_COLUMNS).join(Table).where(Game.deadline <= now)
    return [
        game_id
        for game_id, deadline, *table in session.execute(late)
        if TableState(*table).is_due(deadline, now)
    ]


def run_out(session: Session, game_id: int, now: datetime) -> bool:
    """Looks again under the game's lock, so a deadline fires once however many processes saw it.
    It plays for one seat at a time, and says whether it did anything."""
    game = lock_game(session, game_id)
    if not game.table.is_due(game.deadline, now):
        return False
    if game.status is Status.GATHERING:
        refund(session, game, "Nobody started the game, so it lapsed.", None, now)
    elif game.is_scored:
        refund(session, game, "Nobody entered a frame for a day.", None, now)
    elif game.table.turn_seconds is None:
        played = play_out_one(session, game, None, now)
        if not played.is_over:
            # The service's own moves do not break the silence.
            save(session, played, replace(played, deadline=game.deadline))
    else:
        late = [seat for seat in game.to_move if game.table.is_due(seat.deadline, now)]
        played = with_frame_played(game, late[0], Mover.CLOCK) if late else game
        carry_on(session, game, played, None, now)
    return True


def needs_heartbeat(session: Session, now: datetime) -> bool:
    """Only while some clock is running, so that an idle bank writes nothing."""
    running = select(Game.id).where(Game.deadline.is_not(None))
    last = session.scalar(select(Room.heartbeat).where(running.exists()))
    return last is not None and abs(now - last) >= HEARTBEAT


def beat(session: Session, now: datetime) -> None:
    room = session.scalars(select(Room).with_for_update()).one()
    if now - room.heartbeat > OUTAGE:
        room.clocks_since = now
        room.pauses += 1
    room.heartbeat = now
