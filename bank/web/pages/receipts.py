"""A player's latest receipt, and what their phone asks in order to check the bank."""

import re
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from bank.accounts import Role
from bank.audit.receipts import NotedHead, receipt_for
from bank.ledger import EntryKind, player_account
from bank.ledger.entries import timestamp
from bank.ledger.journal import Filter, fresh_hash, latest_head, read_page
from bank.refusals import BadInput, GameNotOver, NotFound, NotSeated
from bank.web.actions import page
from bank.web.auth import allow, me
from bank.web.context import reading
from bank.web.languages import said
from bank.web.public_url import qr_svg
from bank.web.rendering import asset, when
from bank.web.views.stakes import record_for

blueprint = Blueprint("receipts", __name__, url_prefix="/receipt")

# In the order of loading.
SCRIPTS_FOR_A_GAME = (
    "checker/unreadable.js",
    "checker/hashes.js",
    "checker/shape.js",
    "checker/dice.js",
    "checker/rules.js",
    "checker/spellings.js",
    "checker/prizes.js",
    "checker/odds.js",
    "checker/play.js",
    "checker/record.js",
    "phone/comparing.js",
)
MOST_ENTRIES_OF_A_GAME = 200
_SIGNED_HEAD = re.compile(r"[1-9][0-9]{0,14}:[0-9a-f]{64}:[0-9a-f]{128}")


def _latest_receipt() -> dict[str, Any] | None:
    head = latest_head(reading(), player_account(me().id))
    return receipt_for(reading(), head[0]) if head else None


@blueprint.get("")
@allow(Role.PLAYER)
def latest() -> ResponseReturnValue:
    return page("player/receipt.html", receipt=_latest_receipt())


@blueprint.get("/code.svg")
@allow(Role.PLAYER)
def code() -> ResponseReturnValue:
    """Drawn from what the phone sends, since the books may no longer hold that entry."""
    head = request.args.get("head", "")
    if not _SIGNED_HEAD.fullmatch(head):
        raise BadInput("A receipt's code is its number, hash and signature, with colons between.")
    return qr_svg(head), {"Content-Type": "image/svg+xml"}


@blueprint.get("/renewal.json")
@allow(Role.PLAYER)
def renewal() -> ResponseReturnValue:
    """Says only yes or no, since other people's entries could be guessed from their hashes."""
    text = request.args.get("kept", "")
    kept = NotedHead.parse(text)
    if text and not kept:
        raise BadInput("A kept receipt is named by its number and hash, with a colon between.")
    is_held = kept and fresh_hash(reading(), kept.number) == kept.hash
    return {
        "account": me().id,
        "is_held": is_held,
        "restores": _restores_up_to(kept.number) if kept and not is_held else [],
        "latest": _latest_receipt(),
    }


def _restores_up_to(number: int) -> list[dict[str, Any]]:
    lines = read_page(reading(), Filter(kind=EntryKind.RESTORE), before=number + 1).lines
    return [
        {"number": entry.number, "at": timestamp(entry.at), "when": said(when(entry.dated))}
        for entry in (line.entry for line in lines)
    ]


@blueprint.get("/games/<id:game_id>.json")
@allow(Role.PLAYER)
def of_game(game_id: int) -> ResponseReturnValue:
    """The record and my entries come from one snapshot, so that no ruling falls between them."""
    mine = Filter(account=player_account(me().id), game=game_id)
    lines = read_page(reading(), mine, size=MOST_ENTRIES_OF_A_GAME).lines
    try:
        record = record_for(me(), game_id)
    except (GameNotOver, NotFound, NotSeated):
        record = None
    return {
        "account": me().id,
        "record": record,
        "receipts": [receipt_for(reading(), line.entry.number) for line in reversed(lines)],
        "scripts": [asset(name) for name in SCRIPTS_FOR_A_GAME],
    }
