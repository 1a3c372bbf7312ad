"""What all the tables share."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bank.store.models import Room


def get_room(session: Session) -> Room:
    return session.scalars(select(Room).execution_options(populate_existing=True)).one()


def touch_room(session: Session) -> None:
    """Tells lobbies, and the staff's pages, that something has changed."""
    session.execute(update(Room).values(version=Room.version + 1))
