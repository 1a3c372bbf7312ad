"""A player's finished games."""

from typing_extensions import TypedDict

from bank.ledger.entries import timestamp
from bank.reports.history import past_games
from bank.store.models import Hold
from bank.web.api.game_json import Frame, sheet_json
from bank.web.api.inputs import Paging
from bank.web.api.routing import PLAYER, route
from bank.web.context import reading
from bank.web.guards import me


class PastGame(TypedDict):
    """A corrected sheet is as corrected. The `payout` of a declined win is the fee returned."""

    id: int
    ended_at: str
    table: int
    sheet: list[Frame]
    total: int
    lowest_wins: bool
    fee: int
    payout: int
    hold: Hold | None


class History(TypedDict):
    games: list[PastGame]
    next: int | None


@route("GET /me/history", PLAYER)
def read_my_history(query: Paging) -> History:
    """List your finished games, newest first. Voided games are left out."""
    found = past_games(reading(), me().id, query.cursor, query.limit)
    games: list[PastGame] = [
        {
            "id": game.id,
            "ended_at": timestamp(game.ended_at),
            "table": game.table_id,
            "sheet": sheet_json(game.sheet),
            "total": game.sheet.total,
            "lowest_wins": game.played_low,
            "fee": game.fee,
            "payout": game.payout,
            "hold": game.hold,
        }
        for game in found.games
    ]
    return {"games": games, "next": found.older}
