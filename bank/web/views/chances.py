"""Each player's chance of winning a pot, for those who watch."""

from bank.games.state import GameState
from bank.odds.solver import winning_chances
from bank.store.models import Status

# The solver's rounding errors are far smaller than this.
_CERTAIN = 1 - 1e-12


def chances_to_win(game: GameState) -> dict[int, str]:
    """By account. It is empty unless the players are playing each other now."""
    if game.status is not Status.PLAYING or not game.odds.terms.is_among_players:
        return {}
    chances = winning_chances(game.odds.terms, [seat.sheet for seat in game.seats])
    return {
        seat.account_id: chance_words(chance)
        for seat, chance in zip(game.seats, chances, strict=True)
    }


def chance_words(chance: float) -> str:
    """Rounding never calls a game that is still open."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < _CERTAIN else f"{chance:.0%}"
