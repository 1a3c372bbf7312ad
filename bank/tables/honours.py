"""The best of a night."""

from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bank.store.models import Account, Seat

SHOWN = 5


def best_totals(session: Session, night: int) -> list[Seat]:
    query = select(Seat).where(Seat.night == night).order_by(Seat.total.desc())
    return list(session.scalars(query.limit(SHOWN)))


def biggest_wins(session: Session, night: int) -> list[Seat]:
    query = select(Seat).where(Seat.night == night, Seat.won > 0).order_by(Seat.won.desc())
    return list(session.scalars(query.limit(SHOWN)))


class Standing(NamedTuple):
    name: str
    games: int
    best_total: int
    won: int


def standings(session: Session, night: int) -> list[Standing]:
    """Everyone who played, by chips won."""
    won, best = func.sum(Seat.won), func.max(Seat.total)
    query = select(Account.name, func.count(), best, won).join(Seat).where(Seat.night == night)
    rows = session.execute(query.group_by(Account.id).order_by(won.desc(), best.desc()))
    return [
        Standing(name, games, total or 0, int(chips or 0)) for name, games, total, chips in rows
    ]
