"""A player's wins that wait for the banker, and so are not yet in their balance."""

from collections.abc import Sequence

from sqlalchemy import Row, select

from bank.store.models import Game, Hold, Seat, Status
from bank.web.context import reading


def held_wins(account_id: int) -> Sequence[Row[int, int | None]]:
    # By way of the few held games, since the player's own seats grow without end.
    held = select(Game.id).where(Game.status == Status.HELD)
    query = select(Seat.game_id, Seat.payout).where(
        Seat.game_id.in_(held), Seat.account_id == account_id, Seat.hold == Hold.WAITING
    )
    return reading().execute(query.order_by(Seat.game_id)).all()
