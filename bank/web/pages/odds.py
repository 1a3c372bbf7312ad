"""Presets, and the history of published odds."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue

from bank.accounts import OVERSEERS
from bank.odds import odds_to_csv
from bank.odds.writing import changes
from bank.tables.drafts import unpublished_drafts
from bank.tables.managing import presets_on_offer
from bank.tables.publishing import get_version, predecessor, publication, versions
from bank.web.actions import page
from bank.web.auth import allow, me, signed_in
from bank.web.context import reading
from bank.web.limits import id_argument
from bank.web.responses import download

blueprint = Blueprint("odds", __name__, url_prefix="/odds")

PAGE = 20


@blueprint.get("")
@allow(*OVERSEERS)
def shelf() -> ResponseReturnValue:
    found = versions(reading(), id_argument("before"), PAGE + 1)
    history = []
    for version in found[:PAGE]:
        earlier = predecessor(reading(), version)
        history.append((version, earlier, changes(earlier.odds, version.odds) if earlier else []))
    older = url_for(".shelf", before=found[PAGE - 1].id) if len(found) > PAGE else None
    drafts = unpublished_drafts(reading(), me())
    presets = presets_on_offer(reading())
    return page("odds/shelf.html", presets=presets, drafts=drafts, history=history, older=older)


@blueprint.get("/<id:odds_id>")
@signed_in
def detail(odds_id: int) -> ResponseReturnValue:
    version = get_version(reading(), odds_id)
    return page("odds/detail.html", version=version, entry=publication(reading(), version))


@blueprint.get("/<id:odds_id>/wall")
@signed_in
def wall_sheet(odds_id: int) -> ResponseReturnValue:
    return page("odds/wall.html", version=get_version(reading(), odds_id))


@blueprint.get("/<id:odds_id>.toml")
@signed_in
def as_file(odds_id: int) -> ResponseReturnValue:
    odds = get_version(reading(), odds_id).odds
    return download(odds.to_toml(), f"odds-{odds_id}.toml", "application/toml")


@blueprint.get("/<id:odds_id>.csv")
@signed_in
def as_csv(odds_id: int) -> ResponseReturnValue:
    odds = get_version(reading(), odds_id).odds
    return download(odds_to_csv(odds), f"odds-{odds_id}.csv", "text/csv")
