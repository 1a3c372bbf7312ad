"""Who may be shown the chips that someone else has staked, won or lost."""

from collections.abc import Iterable
from datetime import datetime

from bank.accounts import STAFF, Person
from bank.games.records import record_text
from bank.games.state import GameState
from bank.games.storing import get_game
from bank.refusals import NotSeated
from bank.seasons.calendar import seasons_around
from bank.store.models import RankedBy, Status
from bank.web.context import reading
from bank.words import _


def are_winnings_public(moment: datetime) -> bool:
    return any(season.ranked_by is RankedBy.CHIPS for season in seasons_around(reading(), moment))


def is_player_or_staff(viewer: Person, players: Iterable[int]) -> bool:
    return viewer.role in STAFF or viewer.id in players


def may_see_stakes(viewer: Person, game: GameState) -> bool:
    """Fees, payouts and holds. Every page, file and API answer about a game asks this."""
    if is_player_or_staff(viewer, (seat.account_id for seat in game.seats_read)):
        return True
    if game.status is Status.GATHERING:
        # In a pot, what the others paid is the price of joining.
        return game.odds.terms.has_equal_fees
    return game.ended_at is not None and are_winnings_public(game.ended_at)


def record_for(viewer: Person, game_id: int) -> str:
    """A record cannot be given without its stakes, since its hash covers them."""
    if not may_see_stakes(viewer, get_game(reading(), game_id)):
        raise NotSeated(
            _("A game's record shows its stakes, so it is for its players and for staff.")
        )
    return record_text(reading(), game_id)
