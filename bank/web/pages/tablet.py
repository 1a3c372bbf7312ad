"""The tablet's own screen. Nobody is signed in on it, and its key is good only for these routes."""

from collections.abc import Callable

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.games.storing import get_game
from bank.games.tablets import (
    Tap,
    claim_tablet,
    find_tablet,
    move_on_tablet,
    queue_of,
    tablet_awaiting,
    take_tablet,
    walk_ins_at,
)
from bank.refusals import Refusal, WrongCode
from bank.tables.managing import get_table
from bank.web.actions import go, page
from bank.web.auth import become_tablet, public, tablet_key, visitor
from bank.web.context import now, reading, write
from bank.web.pages.live import follow
from bank.web.views.dice import pressed_moves
from bank.web.views.game import GameView
from bank.web.views.result import ResultView

blueprint = Blueprint("tablet", __name__, url_prefix="/tablet")


@blueprint.route("/join/<token>", methods=["GET", "POST"])
@public
def claim(token: str) -> ResponseReturnValue:
    """Opening the link spends nothing, since a scanner may fetch it for a preview."""
    try:
        if request.method != "POST":
            table_id = tablet_awaiting(reading(), token, now()).table_id
            return page("tablet/claim.html", table=get_table(reading(), table_id))
        become_tablet(write(lambda session: claim_tablet(session, token, now())))
    except WrongCode as refusal:
        # A tablet comes here again by Back, which is no mistake.
        if not find_tablet(reading(), tablet_key()):
            return go(url_for(".show"), refusal.message, "refused")
    return go(url_for(".show"))


@blueprint.get("")
@public
def show() -> ResponseReturnValue:
    tablet = find_tablet(reading(), tablet_key())
    if tablet is None or visitor():
        return page("tablet/unused.html", is_tablet=tablet is not None)
    queue = queue_of(reading(), tablet)
    view = None
    if tablet.game_id and tablet.seat:
        game = get_game(reading(), tablet.game_id)
        view = (ResultView if game.is_over else GameView)(game, game.seats[tablet.seat - 1].player)
    shown = [view.game.id] if view else []
    # Walk-ins may be in more games than a topic can name, and only "board" hears of them all.
    elsewhere = walk_ins_at(reading(), tablet.table_id).keys() - shown
    follow("board" if elsewhere else "room", *(f"game-{game_id}" for game_id in shown))
    table = get_table(reading(), tablet.table_id)
    return page("tablet/screen.html", table=table, queue=queue, view=view)


@blueprint.post("/games/<id:game_id>/seats/<id:seat>")
@public
def take(game_id: int, seat: int) -> ResponseReturnValue:
    key, tap = tablet_key(), _tap(game_id, seat)
    return _act(lambda session: take_tablet(session, key, tap, now()))


@blueprint.post("/games/<id:game_id>/seats/<id:seat>/moves")
@public
def move(game_id: int, seat: int) -> ResponseReturnValue:
    key, tap = tablet_key(), _tap(game_id, seat)
    return _act(
        lambda session: move_on_tablet(session, key, tap, pressed_moves(request.form), now())
    )


def _tap(game_id: int, seat: int) -> Tap:
    return Tap(game_id, seat, request.form.get("step", -1, type=int))


def _act(use_case: Callable[[Session], None]) -> ResponseReturnValue:
    """A tap's step makes it count once, so it needs no idempotency key."""
    screen = url_for(".show")
    if visitor():
        return go(screen)
    try:
        write(use_case)
    except Refusal as refusal:
        return go(screen, refusal.message, "refused")
    return go(screen)
