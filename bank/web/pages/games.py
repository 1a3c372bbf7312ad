"""One game, from paying to being paid."""

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import HiddenField, StringField

from bank import ledger
from bank.accounts import DESK, Role
from bank.fairness import commitment
from bank.store.models import Game, Status
from bank.tables.entering import Entrant, enter, fixed_fee
from bank.tables.games import get_game, last_fee
from bank.tables.gathering import fewest_players, leave, start_game
from bank.tables.offers import offer_rematch
from bank.tables.playing import make_move, set_autopilot
from bank.web.actions import Done, go, page, press, press_and_return, submit
from bank.web.context import now, reading
from bank.web.felt import pressed_moves
from bank.web.forms import Form, WholeField, text
from bank.web.game_view import GameView, ResultView
from bank.web.guards import allow, me, signed_in
from bank.web.pages.live import follow

blueprint = Blueprint("games", __name__, url_prefix="/games/<id:game_id>")


class FeeForm(Form):
    fee = WholeField("Your fee")
    seed = StringField(
        "Your own seed",
        description="Optional. Any words you like; leave it empty and your phone draws one.",
        render_kw={"autocomplete": "off"},
    )
    drawn_seed = HiddenField()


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
        odds = game.odds
        usual = min(max(last_fee(reading(), me().id) or 10, odds.min_fee), odds.max_fee)
        return _entry_page(game, FeeForm(data={"fee": fixed_fee(game) or usual}))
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
    form, player = FeeForm(), me()

    def take_seat(session: Session) -> Done:
        seed = text(form.seed) or text(form.drawn_seed) or None
        enter(session, game_id, Entrant(player, form.fee.value, seed), player, now())
        return Done(url_for(".show", game_id=game_id))

    only_asking = "preview" in request.form
    if only_asking:
        form.validate()
    elif done := submit(form, take_seat):
        return done
    return _entry_page(get_game(reading(), game_id), form)


def _entry_page(game: Game, form: FeeForm) -> ResponseReturnValue:
    # The form must not change under someone who is typing in it.
    g.topic = None
    bankroll = ledger.balance(reading(), ledger.HOUSE)
    return page(
        "game/enter.html",
        game=game,
        form=form,
        fee=form.fee.data or game.odds.min_fee,
        fixed_fee=fixed_fee(game),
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
