"""Pausing one table, or the whole room."""

from datetime import datetime

from sqlalchemy import update
from sqlalchemy.orm import Session

from bank.accounts import Person, Role
from bank.store.models import Room
from bank.tables.managing import lock_table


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
