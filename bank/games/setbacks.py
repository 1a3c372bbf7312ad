"""Declined wins and voided games, which a player is told of until they have heard."""

from typing import NamedTuple

from sqlalchemy import case, select, update
from sqlalchemy.orm import Session

from bank.games.records import read_latest_entry
from bank.store.models import Hold, Seat

MOST_TOLD_AT_ONCE = 3


class Setback(NamedTuple):
    game_id: int
    fee: int
    # None if the game was voided.
    declined_win: int | None
    # None if it has been erased.
    reason: str | None


def unheard_setbacks(session: Session, account_id: int) -> list[Setback]:
    declined_win = case((Seat.hold == Hold.DECLINED, Seat.payout))
    unheard = select(Seat.game_id, Seat.fee, declined_win).where(
        Seat.account_id == account_id, Seat.has_news
    )
    rows = session.execute(unheard.order_by(Seat.game_id.desc()).limit(MOST_TOLD_AT_ONCE)).all()
    return [
        Setback(game_id, fee, win, read_latest_entry(session, game_id, account_id).note)
        for game_id, fee, win in rows
    ]


def mark_heard(session: Session, game_id: int, account_id: int) -> None:
    theirs = update(Seat).where(Seat.game_id == game_id, Seat.account_id == account_id)
    session.execute(theirs.values(has_news=False))
