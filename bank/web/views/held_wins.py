"""A player's wins that wait for the banker, and so are not yet in their balance."""

from sqlalchemy import select

from bank.store.models import Game, Hold, Seat, Status
from bank.web.context import reading


def held_wins(account_id: int) -> list[Seat]:
    # By way of the few held games, since the player's own seats grow without end.
    held = select(Game.id).where(Game.status == Status.HELD)
    query = select(Seat).where(
        Seat.game_id.in_(held), Seat.account_id == account_id, Seat.hold == Hold.WAITING
    )
    return list(reading().scalars(query.order_by(Seat.game_id)))
