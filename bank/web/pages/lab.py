"""The odds lab: see what odds will cost, and then publish them."""

import re
import secrets
from dataclasses import replace
from http import HTTPStatus
from typing import Any

import wtforms
from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from werkzeug import Response
from wtforms import FileField, StringField, TextAreaField

from bank import ledger
from bank.accounts import Role
from bank.odds import Odds, Reading, odds_to_csv, parse_share, read_odds, read_odds_file
from bank.odds.fitting import fit
from bank.odds.limits import MAX_WORKBOOK_BYTES
from bank.odds.risk import MOST_GAMES, night_risk
from bank.refusals import BadOdds, FeeOutOfRange
from bank.tables.drafts import Draft, find_draft, save_draft, unpublished_drafts
from bank.tables.managing import presets_on_offer
from bank.tables.publishing import DEFAULT_PRESET, get_version, publish
from bank.web.actions import Done, go, page, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading, write
from bank.web.forms.base import Form, WholeField, text
from bank.web.forms.odds import OddsForm
from bank.web.forms.odds_cells import bring_into, paste
from bank.web.limits import id_argument
from bank.web.responses import download

blueprint = Blueprint("lab", __name__, url_prefix="/odds/lab")

_KEY = re.compile("[0-9a-f]{16}")
_MOVES = {"undo": -1, "redo": 1}


class ImportForm(Form):
    file = FileField("A file", description="A workbook, a CSV file or an odds file (TOML).")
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
    if not request.args and (drafts := unpublished_drafts(reading(), me())):
        return _show_draft(drafts[0][0])
    return _show_draft(_draft())


@blueprint.post("")
@allow(Role.BANKER)
def work() -> ResponseReturnValue:
    """One form with several buttons, so that nothing typed is lost whichever is pressed."""
    form, wanted, paste_refusal = OddsForm(), request.form.get("do", ""), None
    draft = _this_tabs(_draft()).edited(form.typed)
    try:
        if replaced := _replaced(draft, form, wanted):
            _save(replaced)
            return _show_draft(replaced)
    except BadOdds as refusal:
        paste_refusal = refusal.message
    _save(draft)
    if wanted == "import":
        return go(url_for(".bring_in", draft=draft.key))
    odds = form.checked()
    if odds and wanted == "export":
        return download(odds.to_toml(), "odds.toml", "application/toml")
    if odds and wanted == "export-csv":
        return download(odds_to_csv(odds), "odds.csv", "text/csv")
    is_unseen = not form.was_priced_as(odds) and odds is not None
    if is_unseen:
        # A warning is accepted for one set of odds only.
        form.accept_risk.data = False
    if wanted == "publish" and not is_unseen and (done := _publish(draft, form)):
        return done
    must_look = wanted == "publish" and is_unseen
    return _show(draft, form, odds, paste_refusal=paste_refusal, must_look=must_look)


@blueprint.route("/import", methods=["GET", "POST"])
@allow(Role.BANKER)
def bring_in() -> ResponseReturnValue:
    form = ImportForm()
    draft = find_draft(reading(), me(), key := _draft_key())
    if request.method != "POST":
        return page("odds/import.html", form=form, draft=draft)
    has_both = bool(request.files.get("file") and text(form.pasted).strip())
    must_choose = has_both and "use" not in request.form
    if must_choose or not (read := _read_import(form)):
        status = HTTPStatus.UNPROCESSABLE_ENTITY
        return page("odds/import.html", status, form=form, draft=draft, must_choose=must_choose)
    change = bring_into(OddsForm.holding(draft.typed) if draft else None, read)
    changed = (draft or Draft(key, (change.typed,))).replaced(*change)
    _save(replace(changed, tab=secrets.token_hex(8)))
    return go(url_for(".begin", draft=key))


def _read_import(form: ImportForm) -> Reading | None:
    upload = request.files.get("file")
    source = request.form.get("use") or ("file" if upload else "pasted")
    try:
        if source != "file":
            return read_odds_file(text(form.pasted))
        if not upload:
            raise BadOdds("Choose the file again: a browser forgets it once the form is sent.")
        return read_odds_file(upload.read(MAX_WORKBOOK_BYTES + 1))
    except BadOdds as refusal:
        (form.file if source == "file" else form.pasted).errors = refusal.message.splitlines()
        return None


def _draft_key() -> str:
    key = request.args.get("draft", "")
    return key if _KEY.fullmatch(key) else secrets.token_hex(8)


def _draft() -> Draft:
    """The one that the address names. Nothing is stored until the banker does something."""
    if draft := find_draft(reading(), me(), key := _draft_key()):
        return draft
    if copied := id_argument("copy"):
        odds = get_version(reading(), copied).odds
    else:
        presets = presets_on_offer(reading())
        odds = presets.get(request.args.get("preset", ""), presets[DEFAULT_PRESET]).odds
    return Draft(key, (OddsForm.showing(odds).typed,))


def _this_tabs(draft: Draft) -> Draft:
    """A tab that has not seen another tab's work goes on in a draft of its own."""
    seen, _, tab = request.form.get("tab", "").partition(".")
    if not _KEY.fullmatch(tab) or draft.tab == tab:
        return draft
    if own := find_draft(reading(), me(), tab):
        return own
    if draft.tab == seen:
        return replace(draft, tab=tab)
    said = "This draft was changed in another tab. That is kept, and this is now a second draft."
    return Draft(tab, (OddsForm().typed,), remarks=(said,), tab=tab)


def _replaced(draft: Draft, form: OddsForm, wanted: str) -> Draft | None:
    """For the buttons that put something else in the fields."""
    if wanted in _MOVES:
        return draft.moved(_MOVES[wanted])
    if proposal := request.form.get("proposal"):
        typed = OddsForm.showing(read_odds(proposal)).typed
        return draft.replaced(typed, ["The proposed odds are filled in."])
    if cells := request.form.get("pasted"):
        return draft.replaced(*paste(form, cells, request.form.get("pasted_into", "")))
    return None


def _save(draft: Draft) -> None:
    banker = me()
    write(lambda session: save_draft(session, draft, banker, now()))


def _publish(draft: Draft, form: OddsForm) -> Response | None:
    banker = me()

    def put_up(session: Session) -> Done:
        version = publish(session, form.odds(), banker, now(), accept_risk=form.accept_risk.data)
        save_draft(session, replace(draft, remarks=(), is_published=True), banker, now())
        return Done(url_for("tables.new", odds=version.id), "The odds are published.")

    return submit(form, put_up)


def _show_draft(draft: Draft) -> ResponseReturnValue:
    form = OddsForm.holding(draft.typed)
    odds = form.checked()
    form.was_priced_as(odds)
    return _show(draft, form, odds)


def _show(draft: Draft, form: OddsForm, odds: Odds | None, **told: Any) -> ResponseReturnValue:
    form.add_spare_rows()
    usual = {
        "bankroll": ledger.balance(reading(), ledger.HOUSE),
        "fee": min(max(10, odds.min_fee), odds.max_fee) if odds else 10,
    }
    asked = Questions(
        request.form if "ask-edge" in request.form else None, prefix="ask", data=usual
    )
    answers = _answer(asked, odds) if odds else {}
    origin: dict[str, Any] = {name: request.args.get(name) for name in ("preset", "copy")}
    address = url_for(".work", draft=draft.key, **origin)
    values: dict[str, Any] = {
        "draft": draft,
        "address": address,
        "tab": request.form.get("tab") or f"{draft.tab}.{secrets.token_hex(8)}",
        "form": form,
        "odds": odds,
        "asked": asked,
    }
    return page("odds/lab.html", **values, **told, **answers)


def _answer(asked: Questions, odds: Odds) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    if asked.validate() and (odds.terms.added or not odds.terms.is_among_players):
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
