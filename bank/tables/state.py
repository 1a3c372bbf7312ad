"""A table as it stood when it was read, and the room that all tables share."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bank.refusals import TableClosed, TablePaused
from bank.rules import Pace
from bank.store.models import Room, Table
from bank.words import _

USUAL_TURN_SECONDS = 60
# A player who has been given more time gets this many times as long.
MORE_TIME = 3


class TableState(NamedTuple):
    id: int
    name: str
    odds_id: int
    seats: int
    pace: Pace
    turn_seconds: int | None
    uses_real_dice: bool
    is_by_invitation: bool
    final_of: int | None
    is_open: bool
    is_paused: bool
    resumed_at: datetime | None
    room_is_paused: bool
    room_clocks_since: datetime

    @property
    def is_stopped(self) -> bool:
        return self.is_paused or self.room_is_paused

    def require_running(self) -> None:
        if self.is_stopped:
            raise TablePaused(
                _("The banker has paused play. Nothing is lost; it will go on from here.")
            )

    def turn(self, has_more_time: bool = False) -> timedelta:
        usual = timedelta(seconds=self.turn_seconds or USUAL_TURN_SECONDS)
        return usual * MORE_TIME if has_more_time else usual

    def falls_due(self, deadline: datetime | None, has_more_time: bool = False) -> datetime | None:
        """Never while play is paused, and never within a turn of a pause or an outage ending."""
        if deadline is None or self.is_stopped:
            return None
        restarted = max(self.room_clocks_since, self.resumed_at or self.room_clocks_since)
        return max(deadline, restarted + self.turn(has_more_time))

    def is_due(self, deadline: datetime | None, now: datetime, has_more_time: bool = False) -> bool:
        due = self.falls_due(deadline, has_more_time)
        return due is not None and due <= now


TABLE_COLUMNS = [getattr(Table, name) for name in TableState._fields]


def require_open(table: Table | TableState) -> None:
    if not table.is_open:
        raise TableClosed(_("%(table)s is closed.", table=table.name))


def get_room(session: Session) -> Room:
    return session.scalars(select(Room).execution_options(populate_existing=True)).one()


def touch_room(session: Session) -> None:
    """Tells lobbies, and the staff's pages, that something has changed."""
    session.execute(update(Room).values(version=Room.version + 1))


def tell_everyone(session: Session) -> None:
    """Tells every open page, wherever it is, as a pause does."""
    session.execute(update(Room).values(version=Room.version + 1, pauses=Room.pauses + 1))
