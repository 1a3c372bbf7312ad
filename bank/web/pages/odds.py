"""Choosing, writing and publishing odds."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import Role
from bank.odds import read_odds
from bank.refusals import BadOdds
from bank.tables.publishing import DEFAULT_PRESET, presets, publish, versions
from bank.web.actions import Done, go, page, submit
from bank.web.context import now, reading
from bank.web.guards import allow, me
from bank.web.odds_form import OddsForm

blueprint = Blueprint("odds", __name__, url_prefix="/odds")


@blueprint.get("")
@allow(Role.BANKER)
def shelf() -> ResponseReturnValue:
    return page("odds/shelf.html", presets=presets(), versions=versions(reading()))


@blueprint.route("/lab", methods=["GET", "POST"])
@allow(Role.BANKER)
def lab() -> ResponseReturnValue:
    banker = me()
    if upload := request.files.get("file"):
        try:
            form = OddsForm.showing(read_odds(upload.read()))
        except BadOdds as refusal:
            return go(url_for(".shelf"), refusal.message, "refused")
    elif request.method == "GET":
        preset = presets().get(request.args.get("preset", ""), presets()[DEFAULT_PRESET])
        form = OddsForm.showing(preset.odds)
    else:
        form = OddsForm()

        def put_up(session: Session) -> Done:
            version = publish(session, form.odds(), banker, now())
            return Done(url_for("tables.new", odds=version.id), "The odds are published.")

        if done := submit(form, put_up):
            return done
    form.add_spare_rows()
    return page("odds/lab.html", form=form)
