"""One game, from paying to being paid."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import HiddenField, StringField

from bank import ledger
from bank.accounts import Role
from bank.fairness import commitment
from bank.rules import Keep, Throw, parse_move
from bank.store.models import Game, Status
from bank.tables.entering import Entrant, enter, fixed_fee
from bank.tables.games import get_game, last_fee, record_text
from bank.tables.playing import make_move
from bank.web.actions import Done, page, press, submit
from bank.web.context import now, reading
from bank.web.forms import Form, WholeField, text
from bank.web.game_view import GameView
from bank.web.guards import allow, me, signed_in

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
    game = get_game(reading(), game_id)
    if game.status is Status.GATHERING and me().is_player and not game.seat_of(me().id):
        odds = game.odds
        usual = min(max(last_fee(reading(), me().id) or 10, odds.min_fee), odds.max_fee)
        return _entry_page(game, FeeForm(data={"fee": fixed_fee(game) or usual}))
    template = "game/result.html" if game.is_over else "game/play.html"
    return page(template, game=game, view=GameView.of(game, me()))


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

    def play(session: Session) -> Done:
        step = request.form.get("step", -1, type=int)
        wanted = request.form.get("move", "")
        if wanted == "keep":
            wanted = f"keep {' '.join(request.form.getlist('die')) or 'none'}"
        chosen = parse_move(wanted)
        make_move(session, game_id, step, chosen, player, now())
        if isinstance(chosen, Keep):
            # Only a throw can follow, so one tap does both.
            make_move(session, game_id, step + 1, Throw(), player, now())
        return Done(here)

    return press(play, back=here)


@blueprint.get("/record.json")
@signed_in
def record(game_id: int) -> ResponseReturnValue:
    saved_as = {"Content-Disposition": f"attachment; filename=hooligan-game-{game_id}.json"}
    return Response(record_text(reading(), game_id), mimetype="application/json", headers=saved_as)
