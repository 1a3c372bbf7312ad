"""Choosing a table, and learning the game."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import Role
from bank.accounts.limits import limits_of
from bank.store.models import Status
from bank.tables.games import games_with_status, get_game, unfinished_games
from bank.tables.managing import list_tables
from bank.tables.offers import offer_game
from bank.tables.tallies import tonight
from bank.web.actions import Done, page, press
from bank.web.context import now, reading
from bank.web.game_view import GameView
from bank.web.guards import allow, me, public, signed_in
from bank.web.held_wins import held_wins
from bank.web.pages.live import follow

blueprint = Blueprint("lobby", __name__)


@blueprint.get("/lobby")
@signed_in
def tables() -> ResponseReturnValue:
    my_games = _follow_my_games()
    return page(
        "player/lobby.html",
        gathering={game.table_id: game for game in games_with_status(reading(), Status.GATHERING)},
        is_stopped=tonight(reading()).is_stopped,
        tables=list_tables(reading()),
        my_games=my_games,
        held=held_wins(me().id),
        excluded_until=limits_of(reading(), me().id, now()).excluded_until,
    )


def _follow_my_games() -> list[GameView]:
    """The games decide the topic, yet must be read after it is followed."""
    topic = "room"
    while True:
        follow(topic)
        games = unfinished_games(reading(), me().id)
        views = [GameView(get_game(reading(), game.id), me()) for game in games]
        followed, topic = topic, _topic_for(views)
        if topic == followed:
            return views


def _topic_for(views: list[GameView]) -> str:
    """Moves are news only to someone with a turn to come, and then only those of their game."""
    waiting = [view for view in views if view.has_turns_to_come]
    if not waiting:
        return "room"
    may_start = any(view.game.status is Status.GATHERING for view in views)
    return "board" if may_start or len(waiting) > 1 else f"game-{waiting[0].game.id}"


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
