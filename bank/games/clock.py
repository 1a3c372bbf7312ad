"""Deadlines: when they fall due, what happens then, and pausing them."""

from datetime import datetime, timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session, joinedload

from bank.accounts import Person, Role
from bank.games.finding import lock_game
from bank.games.playing import carry_on, play_frame, play_out
from bank.games.settling import refund
from bank.store.models import Game, Room, Status, Table
from bank.tables.managing import USUAL_TURN_SECONDS, lock_table

HEARTBEAT = timedelta(seconds=2)
# With no heartbeat for this long, no server was running and nobody could have moved.
OUTAGE = timedelta(seconds=6)


def falls_due(table: Table, deadline: datetime | None) -> datetime | None:
    """Never while play is paused, and never within one turn of a pause or an outage ending."""
    if deadline is None or table.is_stopped:
        return None
    restarted = max(table.room_clocks_since, table.resumed_at or table.room_clocks_since)
    return max(deadline, restarted + timedelta(seconds=table.turn_seconds or USUAL_TURN_SECONDS))


def _is_due(table: Table, deadline: datetime | None, now: datetime) -> bool:
    due = falls_due(table, deadline)
    return due is not None and due <= now


def overdue_games(session: Session, now: datetime) -> list[int]:
    late = select(Game).options(joinedload(Game.table, innerjoin=True)).where(Game.deadline <= now)
    return [game.id for game in session.scalars(late) if _is_due(game.table, game.deadline, now)]


def run_out(session: Session, game_id: int, now: datetime) -> bool:
    """Looks again under the game's lock, so a deadline fires once however many processes saw it."""
    game = lock_game(session, game_id)
    if not _is_due(game.table, game.deadline, now):
        return False
    if game.status is Status.GATHERING:
        refund(session, game, "Nobody started the game, so it lapsed.", None, now)
    elif game.is_scored:
        refund(session, game, "Nobody entered a frame for a day.", None, now)
    elif game.table.turn_seconds is None:
        play_out(session, game, None, now)
    else:
        for seat in game.seats:
            if _is_due(game.table, seat.deadline, now):
                play_frame(seat)
        carry_on(session, game, None, now)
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


def pause_table(
    session: Session, table_id: int, is_paused: bool, actor: Person, now: datetime
) -> None:
    actor.require(Role.BANKER)
    table = lock_table(session, table_id)
    if table.is_paused and not is_paused:
        table.resumed_at = now
    table.is_paused = is_paused
    session.execute(update(Room).values(pauses=Room.pauses + 1))


def pause_room(session: Session, is_paused: bool, actor: Person, now: datetime) -> None:
    actor.require(Role.BANKER)
    change = update(Room).where(Room.is_paused != is_paused)
    session.execute(change.values(is_paused=is_paused, clocks_since=now, pauses=Room.pauses + 1))
