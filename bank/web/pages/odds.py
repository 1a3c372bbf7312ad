"""Presets, and the history of published odds."""

from flask import Blueprint, Response, url_for
from flask.typing import ResponseReturnValue

from bank.accounts import OVERSEERS
from bank.odds import Odds
from bank.odds.changes import changes
from bank.tables.publishing import get_version, predecessor, presets, publication, versions
from bank.web.actions import page
from bank.web.context import reading
from bank.web.guards import allow, signed_in
from bank.web.routing import id_argument

blueprint = Blueprint("odds", __name__, url_prefix="/odds")

PAGE = 20


def toml_download(odds: Odds, stem: str) -> Response:
    saved_as = {"Content-Disposition": f"attachment; filename={stem}.toml"}
    return Response(odds.to_toml(), mimetype="application/toml", headers=saved_as)


@blueprint.get("")
@allow(*OVERSEERS)
def shelf() -> ResponseReturnValue:
    found = versions(reading(), id_argument("before"), PAGE + 1)
    history = []
    for version in found[:PAGE]:
        earlier = predecessor(reading(), version)
        history.append((version, earlier, changes(earlier.odds, version.odds) if earlier else []))
    older = url_for(".shelf", before=found[PAGE - 1].id) if len(found) > PAGE else None
    return page("odds/shelf.html", presets=presets(), history=history, older=older)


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
def download(odds_id: int) -> ResponseReturnValue:
    return toml_download(get_version(reading(), odds_id).odds, f"odds-{odds_id}")
