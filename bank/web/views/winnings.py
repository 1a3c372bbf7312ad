"""Who may be shown the chips that someone else has won or lost."""

from datetime import datetime

from bank.accounts import STAFF, Person
from bank.games.state import GameState
from bank.seasons.calendar import seasons_around
from bank.store.models import RankedBy
from bank.web.context import reading


def are_winnings_public(moment: datetime) -> bool:
    return any(season.ranked_by is RankedBy.CHIPS for season in seasons_around(reading(), moment))


def may_see_payouts(viewer: Person, game: GameState) -> bool:
    """Those who played a game may see how it was shared out. Staff keep the books."""
    if game.ended_at is None:
        return False
    is_party = viewer.role in STAFF or game.seat_of(viewer.id) is not None
    return is_party or are_winnings_public(game.ended_at)
