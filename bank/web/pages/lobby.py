"""Choosing a table, and learning the game."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import Role
from bank.store.models import Status
from bank.tables.games import games_with_status, unfinished_games
from bank.tables.managing import list_tables
from bank.tables.offers import offer_game
from bank.tables.tallies import tonight
from bank.web.actions import Done, page, press
from bank.web.context import now, reading
from bank.web.guards import allow, me, public, signed_in
from bank.web.pages.live import follow

blueprint = Blueprint("lobby", __name__)


@blueprint.get("/lobby")
@signed_in
def tables() -> ResponseReturnValue:
    follow("room")
    return page(
        "player/lobby.html",
        gathering={game.table_id: game for game in games_with_status(reading(), Status.GATHERING)},
        is_stopped=tonight(reading()).is_stopped,
        tables=list_tables(reading()),
        my_games=unfinished_games(reading(), me().id),
    )


@blueprint.post("/tables/<id:table_id>/join")
@allow(Role.PLAYER)
def join(table_id: int) -> ResponseReturnValue:
    player = me()

    def offer(session: Session) -> Done:
        return Done(url_for("games.show", game_id=offer_game(session, table_id, player, now()).id))

    return press(offer, back=url_for(".tables"))


@blueprint.get("/rules")
@public
def rules() -> ResponseReturnValue:
    return page("player/rules.html")
