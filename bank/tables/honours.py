"""The best of a night."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.store.models import Seat

SHOWN = 5


def best_totals(session: Session, night: int) -> list[Seat]:
    query = select(Seat).where(Seat.night == night).order_by(Seat.total.desc())
    return list(session.scalars(query.limit(SHOWN)))


def biggest_wins(session: Session, night: int) -> list[Seat]:
    query = select(Seat).where(Seat.night == night, Seat.won > 0).order_by(Seat.won.desc())
    return list(session.scalars(query.limit(SHOWN)))
