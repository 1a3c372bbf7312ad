"""A finished game, throw by throw, and the means to check it elsewhere."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import orjson
from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from jinja2.utils import htmlsafe_json_dumps

from bank.accounts import Role
from bank.accounts.people import names_of
from bank.fairness import BANK_SEAT, check_record
from bank.games.real_dice import sheets_of
from bank.games.records import latest_entry, read_record
from bank.games.state import GameState
from bank.games.storing import get_game
from bank.web.actions import page
from bank.web.auth import allow, me, public, signed_in
from bank.web.context import reading
from bank.web.responses import download, receipt_download
from bank.web.views.game import GameView
from bank.web.views.stakes import record_for
from bank.words import _

_FOLDER = Path(__file__).parents[1] / "static" / "checker"
_PARTS = {
    "script": re.compile(r'<script src="(.+?)"></script>'),
    "style": re.compile(r'<link rel="stylesheet" href="(.+?)">'),
}
_POLICY = re.compile(r"default-src [^\"]+")
_ENCLOSED = '<script id="enclosed" type="application/json">{}</script>'


def checker_page(record: object = None) -> Response:
    """Given a game's record, the page checks it as it opens."""
    html, policy = _inlined()
    html = html.replace(_ENCLOSED.format("null"), _ENCLOSED.format(htmlsafe_json_dumps(record)))
    return Response(html, headers={"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"})


@cache
def _inlined() -> tuple[str, str]:
    """The page, and the policy that allows just its own parts. A saved copy keeps that too."""
    html = _text("check.html")
    policy = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'"
    parts: dict[str, str] = {}
    for tag, mention in _PARTS.items():
        texts = {found[0]: _text(found[1]) for found in mention.finditer(html)}
        policy += f"; {tag}-src {' '.join(map(_allowance, texts.values()))}"
        parts |= {link: f"<{tag}>{text}</{tag}>" for link, text in texts.items()}
    html = _POLICY.sub(policy, html)
    for link, part in parts.items():
        html = html.replace(link, part)
    return html, policy


def _text(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _allowance(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


blueprint = Blueprint("replay", __name__)


@blueprint.get("/games/<id:game_id>/replay")
@signed_in
def throws(game_id: int) -> ResponseReturnValue:
    record, game = read_record(reading(), game_id), get_game(reading(), game_id)
    frame_of = itemgetter("frame", "seat")

    order = {seat: place for place, seat in enumerate([*game.order, BANK_SEAT])}
    only = _chosen_seat(game)
    thrown = sorted(
        (
            each
            for each in record.get("throws", [])
            if not only or each["seat"] in (only, BANK_SEAT)
        ),
        key=lambda throw: (throw["frame"], order[throw["seat"]]),
    )
    return page(
        "game/replay.html",
        game=game,
        record=record,
        only=only,
        sheets=sheets_of(game) if game.uses_real_dice else {},
        scorers=names_of(reading(), record.get("entered_by", [])).values(),
        findings=check_record(record),
        frames=[(*key, list(throws)) for key, throws in groupby(thrown, frame_of)],
        results={frame_of(frame): frame for frame in record["frames"]},
        players={BANK_SEAT: _("The bank")} | {seat.number: seat.name for seat in game.seats},
    )


def _chosen_seat(game: GameState) -> int | None:
    """None for everyone. A crowd's replay starts with one seat: the viewer's, or the leader's."""
    asked, view = request.args.get("seat"), GameView(game, me())
    if numbered := [seat.number for seat in game.seats if str(seat.number) == asked]:
        return numbered[0]
    return view.rows[0].number if view.is_crowded and asked != "all" else None


@blueprint.get("/games/<id:game_id>/record.json")
@signed_in
def record(game_id: int) -> ResponseReturnValue:
    body = record_for(me(), game_id)
    return download(body, f"hooligan-game-{game_id}.json", "application/json")


@blueprint.get("/games/<id:game_id>/receipt.json")
@allow(Role.PLAYER)
def receipt(game_id: int) -> ResponseReturnValue:
    return receipt_download(latest_entry(reading(), game_id, me().id))


@blueprint.get("/games/<id:game_id>/check.html")
@signed_in
def checker_with_record(game_id: int) -> ResponseReturnValue:
    return checker_page(orjson.loads(record_for(me(), game_id)))


@blueprint.get("/check.html")
@public
def checker() -> ResponseReturnValue:
    return checker_page()
