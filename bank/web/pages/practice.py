"""A free game for learning. It needs no account and stores nothing: its address holds it all."""

import secrets

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from bank.fairness import DiceSource
from bank.odds.solver import advise
from bank.refusals import Refusal
from bank.rules import Move, Play, parse_move
from bank.tables.publishing import DEFAULT_PRESET, presets
from bank.web.actions import go, page
from bank.web.auth import public
from bank.web.views.dice import DiceView, pressed_moves, prizes
from bank.words import _

blueprint = Blueprint("practice", __name__, url_prefix="/practice")

PRETEND_FEE = 10


def _replay(moves: list[Move]) -> Play:
    dice = DiceSource.of(request.args.get("dice", "").encode(), ["practice"])
    return Play.replay(presets()[DEFAULT_PRESET].odds.rules, moves, dice.roll_for(1))


def _moves_so_far() -> list[Move]:
    return [parse_move(move) for move in request.args.get("moves", "").split(",") if move]


@blueprint.get("")
@public
def show() -> ResponseReturnValue:
    if "dice" not in request.args:
        return go(url_for(".show", dice=secrets.token_hex(8)))
    try:
        moves = _moves_so_far()
        dice_view = DiceView(_replay(moves))
    except Refusal:
        return go(url_for(".show"), _("That address is not a practice game. Here is a new one."))
    odds, frame = presets()[DEFAULT_PRESET].odds, dice_view.play.frame
    return page(
        "player/practice.html",
        odds=odds,
        fee=PRETEND_FEE,
        dice_view=dice_view,
        step=len(moves),
        prizes=prizes(odds, PRETEND_FEE, dice_view),
        hints=advise(odds, frame, PRETEND_FEE) if frame and len(frame.legal_moves) > 1 else [],
    )


@blueprint.post("")
@public
def move() -> ResponseReturnValue:
    try:
        moves = [*_moves_so_far(), *pressed_moves(request.form)]
        _replay(moves)
    except Refusal as refusal:
        return go(request.full_path, refusal.message, "refused")
    return go(url_for(".show", dice=request.args.get("dice"), moves=",".join(map(str, moves))))
