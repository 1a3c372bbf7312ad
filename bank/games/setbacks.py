"""Declined wins and voided games, which a player is told of until they have heard."""

from typing import NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bank.ledger import player_account
from bank.ledger.journal import Filter, read_page
from bank.store.models import Seat

MOST_TOLD_AT_ONCE = 3


class Setback(NamedTuple):
    seat: Seat
    # None if it has been erased.
    reason: str | None


def unheard_setbacks(session: Session, account_id: int) -> list[Setback]:
    unheard = select(Seat).where(Seat.account_id == account_id, Seat.has_news)
    seats = session.scalars(unheard.order_by(Seat.game_id.desc()).limit(MOST_TOLD_AT_ONCE))
    return [Setback(seat, _reason(session, seat)) for seat in seats.all()]


def _reason(session: Session, seat: Seat) -> str | None:
    theirs = Filter(player_account(seat.account_id), seat.game_id)
    return read_page(session, theirs, size=1).lines[0].entry.note


def mark_heard(session: Session, game_id: int, account_id: int) -> None:
    theirs = update(Seat).where(Seat.game_id == game_id, Seat.account_id == account_id)
    session.execute(theirs.values(has_news=False))
