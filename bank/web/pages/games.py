"""One game, from paying to being paid."""

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Role
from bank.accounts.limits import limits_of
from bank.fairness import commitment
from bank.refusals import NotFound, Refusal
from bank.store.models import Game, Status
from bank.tables.entering import Entrant, enter
from bank.tables.games import get_game, last_fee
from bank.tables.gathering import fewest_players, leave, start_game
from bank.tables.managing import list_tables
from bank.tables.offers import is_outdated, offer_game, offer_rematch
from bank.tables.playing import make_move, set_autopilot
from bank.web.actions import Done, go, page, press, press_and_return, submit
from bank.web.context import now, reading, write
from bank.web.fee_form import FeeForm, only_fee
from bank.web.felt import pressed_moves
from bank.web.game_view import GameView, ResultView
from bank.web.guards import allow, me, signed_in
from bank.web.pages.live import follow

blueprint = Blueprint("games", __name__, url_prefix="/games/<id:game_id>")


@blueprint.get("")
@signed_in
def show(game_id: int) -> ResponseReturnValue:
    follow(f"game-{game_id}")
    game = get_game(reading(), game_id)
    if game.is_scored and not game.is_over:
        if me().role in DESK:
            return go(url_for("scoring.sheets", game_id=game_id))
        return page("game/scored.html", game=game, view=GameView(game, me()))
    if game.status is Status.GATHERING and me().is_player and not game.seat_of(me().id):
        wanted = request.args.get("fee", type=int) or last_fee(reading(), me().id) or 10
        fee = only_fee(game) or min(max(wanted, game.odds.min_fee), game.odds.max_fee)
        return _entry_page(game, FeeForm(data={"fee": fee, "table": game.table_id}))
    if game.is_over:
        return page("game/result.html", game=game, view=ResultView(game, me()))
    view = GameView(game, me())
    if game.status is Status.PLAYING:
        return page("game/play.html", game=game, view=view)
    may_start = (view.mine or me().role in DESK) and len(game.seats) >= fewest_players(game)
    return page("game/gathering.html", game=game, view=view, may_start=may_start)


@blueprint.post("")
@allow(Role.PLAYER)
def pay(game_id: int) -> ResponseReturnValue:
    form, player, here = FeeForm(), me(), url_for(".show", game_id=game_id)

    def take_seat(session: Session) -> Done:
        enter(session, game_id, Entrant(player, form.fee.value, form.chosen_seed), player, now())
        return Done(here)

    try:
        form.hold_to(get_game(reading(), game_id))
        if "preview" in request.form:
            form.validate()
        elif done := submit(form, take_seat):
            return done
        game = get_game(reading(), game_id)
    except NotFound:
        return _lead_on("The banker withdrew that game.", request.form.get("table", type=int), form)
    if game.seat_of(player.id):
        return go(here, "You have already paid for this game. No second fee was taken.", "refused")
    if is_outdated(game):
        return _lead_on("The banker changed the odds.", game.table_id, form)
    if game.status is not Status.GATHERING:
        why = "That game is over." if game.is_over else "That game started without you."
        return _lead_on(why, game.table_id, form)
    form.catch_up(game)
    return _entry_page(game, form)


def _lead_on(why: str, table_id: int | None, form: FeeForm) -> ResponseReturnValue:
    """To the table's next game, unpaid: it has another seal, and may have other odds."""
    player, said, lobby = me(), f"{why} No fee was taken.", url_for("lobby.tables")
    if table_id is None or table_id not in {table.id for table in list_tables(reading())}:
        return go(lobby, f"{said} Its table is closed.", "missed")
    try:
        offered = write(lambda session: offer_game(session, table_id, player, now()).id)
    except Refusal as refusal:
        return go(lobby, f"{said} {refusal.message}", "missed")
    there = url_for(".show", game_id=offered, fee=form.fee.data)
    return go(there, f"{said} Here is the table's next game: check its odds.", "missed")


def _entry_page(game: Game, form: FeeForm) -> ResponseReturnValue:
    # The form must not change under someone who is typing in it.
    g.topic = None
    bankroll = ledger.balance(reading(), ledger.HOUSE)
    return page(
        "game/enter.html",
        game=game,
        form=form,
        fee=form.fee.data or game.odds.min_fee,
        only_fee=only_fee(game),
        excluded_until=limits_of(reading(), me().id, now()).excluded_until,
        largest_fee=game.odds.largest_fee_covered(bankroll),
        commitment=game.server_seed and commitment(game.server_seed),
    )


@blueprint.post("/moves")
@allow(Role.PLAYER)
def move(game_id: int) -> ResponseReturnValue:
    player, here = me(), url_for(".show", game_id=game_id)

    def play(session: Session) -> None:
        step = request.form.get("step", -1, type=int)
        for ahead, chosen in enumerate(pressed_moves(request.form)):
            make_move(session, game_id, step + ahead, chosen, player, now())

    return press_and_return(play, here)


@blueprint.post("/start")
@allow(Role.PLAYER, *DESK)
def start(game_id: int) -> ResponseReturnValue:
    actor, here = me(), url_for(".show", game_id=game_id)
    return press_and_return(lambda session: start_game(session, game_id, actor, now()), here)


@blueprint.post("/leave")
@allow(Role.PLAYER)
def leave_game(game_id: int) -> ResponseReturnValue:
    player = me()

    def stand_up(session: Session) -> Done:
        leave(session, game_id, player.id, player, now())
        return Done(url_for("lobby.tables"), "You have your fee back.")

    return press(stand_up, back=url_for(".show", game_id=game_id))


@blueprint.post("/autopilot")
@allow(Role.PLAYER)
def autopilot(game_id: int) -> ResponseReturnValue:
    return _set_autopilot(game_id, me().id, request.form.get("on") == "yes")


@blueprint.post("/play-out/<id:account_id>")
@allow(*DESK)
def play_out(game_id: int, account_id: int) -> ResponseReturnValue:
    return _set_autopilot(game_id, account_id, True)


def _set_autopilot(game_id: int, account_id: int, is_on: bool) -> ResponseReturnValue:
    actor, here = me(), url_for(".show", game_id=game_id)
    return press_and_return(
        lambda session: set_autopilot(session, game_id, account_id, is_on, actor, now()), here
    )


@blueprint.post("/rematch")
@allow(Role.PLAYER)
def rematch(game_id: int) -> ResponseReturnValue:
    player = me()

    def offer(session: Session) -> Done:
        return Done(url_for(".show", game_id=offer_rematch(session, game_id, player, now()).id))

    return press(offer, back=url_for("lobby.tables"))
