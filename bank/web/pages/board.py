"""The scoreboard, for a projector. It needs no sign-in, so it shows no balance."""

from datetime import timedelta
from math import ceil
from typing import NamedTuple

from flask import Blueprint
from flask.typing import ResponseReturnValue

from bank.games.finding import games_with_status
from bank.games.tallies import tonight
from bank.reports.standings import best_totals, big_win_since, biggest_wins
from bank.store.models import Status
from bank.tables.room import get_room
from bank.web.actions import page
from bank.web.context import now, reading
from bank.web.guards import public
from bank.web.pages.live import follow
from bank.web.views.chances import chances_to_win
from bank.web.views.game import GameView

blueprint = Blueprint("board", __name__)


class Layout(NamedTuple):
    """Its name is a class in board.css, which makes this many rows fit a screen."""

    name: str
    rows: int
    columns: int


LAYOUTS = (
    Layout("grand", 6, 1),
    Layout("roomy", 12, 1),
    Layout("close", 40, 2),
    Layout("totals", 100, 4),
)
CELEBRATED_FOR = timedelta(seconds=20)


@blueprint.get("/board")
@public
def scoreboard() -> ResponseReturnValue:
    follow("board")
    session = reading()
    room, night = get_room(session), tonight(session).id
    views = [GameView(game) for game in games_with_status(session, Status.PLAYING)]
    playing = [(view, seat, view.sheet(seat)) for view in views for seat in view.seats]
    layout = next((each for each in LAYOUTS if len(playing) <= each.rows), LAYOUTS[-1])
    # If some must be left out, it is those who have finished, and then the lowest totals.
    shown = sorted(playing, key=lambda row: (row[2].is_full, -row[2].total))[: layout.rows]
    shown.sort(key=lambda row: (-len(row[0].game.seats), row[0].game.id, -row[2].total))
    since = now() - CELEBRATED_FOR
    big_win = big_win_since(session, night, since)
    return page(
        "board.html",
        room=room,
        layout=layout.name,
        sheets=shown,
        column_length=ceil(len(shown) / layout.columns),
        others=len(playing) - len(shown),
        chances={view.game.id: chances_to_win(view.game) for view in views},
        big_win=big_win,
        seconds_to_celebrate=ceil((big_win.at - since).total_seconds()) if big_win else None,
        totals=best_totals(session, night),
        wins=biggest_wins(session, night),
    )
