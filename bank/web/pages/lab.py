"""The odds lab: see what odds will cost, and then publish them."""

from typing import Any

import wtforms
from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import FileField, StringField, TextAreaField

from bank import ledger
from bank.accounts import Role
from bank.odds import Odds, parse_share, read_odds
from bank.odds.fitting import fit
from bank.odds.risk import MOST_GAMES, night_risk
from bank.refusals import BadOdds, FeeOutOfRange
from bank.tables.publishing import DEFAULT_PRESET, get_version, presets, publish
from bank.web.actions import Done, page, submit
from bank.web.context import now, reading
from bank.web.downloads import download
from bank.web.forms.base import Form, text
from bank.web.forms.fields import WholeField
from bank.web.forms.odds import OddsForm
from bank.web.guards import allow, me
from bank.web.ids import id_argument

blueprint = Blueprint("lab", __name__, url_prefix="/odds/lab")


class ImportForm(Form):
    file = FileField("A file", description="An odds file (TOML), or a spreadsheet saved as CSV.")
    pasted = TextAreaField(
        "Or paste cells",
        description="Two columns, total and odds; or three: from, to and odds.",
        render_kw={"rows": 6},
    )


class Questions(wtforms.Form):
    """Asked about the odds, and no part of them: a slip here never stops the price."""

    edge = StringField("Of every 100 chips, I want to keep", default="5")
    bankroll = WholeField("Bankroll", least=0)
    fee = WholeField("Usual fee")
    games = WholeField("Games", most=MOST_GAMES, default=200)


@blueprint.get("")
@allow(Role.BANKER)
def begin() -> ResponseReturnValue:
    if copied := id_argument("copy"):
        return _show_odds(get_version(reading(), copied).odds)
    return _show_odds(presets().get(request.args.get("preset", ""), presets()[DEFAULT_PRESET]).odds)


@blueprint.post("")
@allow(Role.BANKER)
def work() -> ResponseReturnValue:
    """One form with several buttons, so that nothing typed is lost whichever is pressed."""
    if proposal := request.form.get("proposal"):
        return _show_odds(read_odds(proposal))
    form, banker, wanted = OddsForm(), me(), request.form.get("do")

    def put_up(session: Session) -> Done:
        version = publish(session, form.odds(), banker, now(), accept_risk=form.accept_risk.data)
        return Done(url_for("tables.new", odds=version.id), "The odds are published.")

    paste_refusal = None
    if cells := request.form.get("pasted"):
        try:
            form.paste(cells, request.form.get("pasted_into", ""))
        except BadOdds as refusal:
            paste_refusal = refusal.message
    odds = form.checked()
    if odds and wanted == "export":
        return download(odds.to_toml(), "odds.toml", "application/toml")
    if wanted == "publish" and (done := submit(form, put_up)):
        return done
    return _show(form, odds, paste_refusal)


@blueprint.route("/import", methods=["GET", "POST"])
@allow(Role.BANKER)
def bring_in() -> ResponseReturnValue:
    form = ImportForm()
    if request.method == "POST":
        upload = request.files.get("file")
        try:
            return _show_odds(read_odds(upload.read() if upload else text(form.pasted)))
        except BadOdds as refusal:
            form.refuse(BadOdds(refusal.message, "file" if upload else "pasted"))
            return page("odds/import.html", form=form, status=422)
    return page("odds/import.html", form=form)


def _show_odds(odds: Odds) -> ResponseReturnValue:
    return _show(OddsForm.showing(odds), odds)


def _show(
    form: OddsForm, odds: Odds | None, paste_refusal: str | None = None
) -> ResponseReturnValue:
    form.add_spare_rows()
    usual = {
        "bankroll": ledger.balance(reading(), ledger.HOUSE),
        "fee": min(max(10, odds.min_fee), odds.max_fee) if odds else 10,
    }
    asked = Questions(
        request.form if "ask-edge" in request.form else None, prefix="ask", data=usual
    )
    answers = _answer(asked, odds) if odds else {}
    return page(
        "odds/lab.html", form=form, odds=odds, asked=asked, paste_refusal=paste_refusal, **answers
    )


def _answer(asked: Questions, odds: Odds) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    if asked.validate() and not odds.terms.is_among_players:
        try:
            odds.require_fee(asked.fee.value)
            answers["night"] = night_risk(
                odds, asked.bankroll.value, asked.fee.value, asked.games.value
            )
        except FeeOutOfRange as refusal:
            asked.fee.errors = [refusal.message]
    if request.form.get("do") == "fit":
        try:
            edge = parse_share(text(asked.edge).strip().removesuffix("%") + "%")
        except BadOdds:
            edge = None
        if edge is None or edge >= 1:
            asked.edge.errors = ["Type a number from 0 to 99, like 5 or 2.5."]
        else:
            answers["proposals"] = fit(odds, float(edge))
    return answers
