"""The scoreboard, for a projector. It needs no sign-in, so it shows no balance."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from bank.store.models import Status
from bank.tables.games import games_with_status
from bank.tables.honours import best_totals, biggest_wins
from bank.tables.room import get_room
from bank.tables.tallies import tonight
from bank.web.actions import page
from bank.web.context import reading
from bank.web.game_view import GameView
from bank.web.guards import public
from bank.web.pages.live import follow

blueprint = Blueprint("board", __name__)

MOST_ROWS = 16


@blueprint.get("/board")
@public
def scoreboard() -> ResponseReturnValue:
    follow("board")
    session = reading()
    room, night = get_room(session), tonight(session).id
    views = [GameView(game) for game in games_with_status(session, Status.PLAYING)]
    # The biggest games and their leaders first, as a screen holds only so many.
    sheets = sorted(
        ((view, seat, view.sheet(seat)) for view in views for seat in view.seats),
        key=lambda row: (-len(row[0].game.seats), row[0].game.id, -row[2].total),
    )
    return page(
        "board.html",
        room=room,
        sheets=sheets[:MOST_ROWS],
        others=max(0, len(sheets) - MOST_ROWS),
        totals=best_totals(session, night),
        wins=biggest_wins(session, night),
    )
