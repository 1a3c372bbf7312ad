"""A player excludes themselves, and is taken out of whatever they were waiting for."""

from datetime import datetime

from sqlalchemy import delete
from sqlalchemy.orm import Session

from bank.accounts import Person, limits
from bank.games.entering import leave
from bank.games.storing import lock_game, unfinished_game_ids
from bank.refusals import TryAgain
from bank.store.models import DeskRequest, Status
from bank.tables.state import touch_room
from bank.words import _


def exclude_player(session: Session, days: int, player: Person, now: datetime) -> datetime:
    """Seats in games that have not started are given up, and their fees returned."""
    seated = unfinished_game_ids(session, player.id)
    games = [lock_game(session, game_id) for game_id in seated]
    until = limits.exclude(session, days, player, now)
    # No game may be locked after the ledger, so one paid for meanwhile means starting again.
    if not set(unfinished_game_ids(session, player.id)) <= set(seated):
        raise TryAgain(_("You paid for a game at that very moment. Please try again."))
    for game in games:
        if game.status is Status.GATHERING and game.seat_of(player.id):
            leave(session, game.id, player.id, player, now)
    asked = (DeskRequest.account_id == player.id, DeskRequest.is_buy_in)
    session.execute(delete(DeskRequest).where(*asked))
    touch_room(session)
    return until
