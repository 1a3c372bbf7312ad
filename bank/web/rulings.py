"""What the banker decided about a finished game, and why."""

from bank.ledger import Entry
from bank.ledger.journal import Filter, read_page
from bank.store.models import Game, Status
from bank.web.context import reading


def rulings(game: Game) -> list[Entry]:
    """Voids, declined wins and corrections, whose reasons the players are owed."""
    if not (game.status is Status.VOID or game.has_declined_win or game.is_scored):
        return []
    lines = read_page(reading(), Filter(game=game.id), size=2 * len(game.seats) + 20).lines
    return [line.entry for line in lines if line.entry.note]
