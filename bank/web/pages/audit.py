"""The auditor's pages. Nothing here changes the books."""

import tempfile

from flask import Blueprint, request, send_file, url_for
from flask.typing import ResponseReturnValue

from bank.accounts import OVERSEERS
from bank.cashier.settings import value_terms_at
from bank.games.records import payouts_if_played_out
from bank.games.storing import get_game
from bank.ledger import EntryKind, jackpot_account
from bank.ledger.journal import Filter, head, last_before
from bank.ledger.names import owner_of
from bank.nights.cash_box import counted_box, get_night
from bank.ops.checks import is_running, latest_check, start_check
from bank.refusals import CheckRunning, NotFound
from bank.reports.balances import balance_after, trial_balance
from bank.reports.exports import ExportFormat, write_export
from bank.reports.luck import faces_thrown, returns_of
from bank.reports.luck_players import players_luck
from bank.reports.periods import summarise
from bank.reports.takings import Takings, takings, takings_csv
from bank.tables.publishing import versions
from bank.web.actions import go, page
from bank.web.auth import allow
from bank.web.context import now, reading, service, store
from bank.web.forms.seasons import PeriodForm
from bank.web.limits import id_argument
from bank.web.pages.live import follow
from bank.web.responses import download
from bank.web.views.journal import Names, journal_page

blueprint = Blueprint("audit", __name__, url_prefix="/audit")

VERSIONS_ON_A_PAGE = 12


@blueprint.get("")
@allow(*OVERSEERS)
def overview() -> ResponseReturnValue:
    return page("auditor/takings.html", takings=_takings())


@blueprint.get("/takings.csv")
@allow(*OVERSEERS)
def takings_sheet() -> ResponseReturnValue:
    found = _takings()
    return download(takings_csv(found), f"hooligan-money-{found.year}.csv", "text/csv")


def _takings() -> Takings:
    return takings(reading(), id_argument("year"), now(), service().counted_nights)


@blueprint.get("/check")
@allow(*OVERSEERS)
def checks() -> ResponseReturnValue:
    follow("room")
    check = latest_check(reading())
    return page(
        "auditor/check.html",
        check=check,
        is_running=is_running(check),
        head=head(reading()),
        period=PeriodForm(),
    )


@blueprint.post("/check")
@allow(*OVERSEERS)
def run_check() -> ResponseReturnValue:
    try:
        start_check(store())
    except CheckRunning as refusal:
        return go(url_for(".checks"), refusal.message, "refused")
    return go(url_for(".checks"))


@blueprint.get("/balances")
@allow(*OVERSEERS)
def balances() -> ResponseReturnValue:
    with store().read() as session:
        found, ending = trial_balance(session), head(session)
    names = Names([], also=map(owner_of, found))
    rows = sorted(found.items(), key=lambda row: (bool(owner_of(row[0])), names.account(row[0])))
    return page("auditor/balances.html", rows=rows, names=names, head=ending)


@blueprint.get("/report")
@allow(*OVERSEERS)
def report() -> ResponseReturnValue:
    period = PeriodForm(request.args)
    if not period.validate():
        return page("auditor/report.html", 422, period=period)
    session = reading()
    after = last_before(session, period.start) if period.start else 0
    through = last_before(session, period.end) if period.end else head(session)[0]
    summary = summarise(session, after, through)
    return page(
        "auditor/report.html",
        period=period,
        summary=summary,
        nights={
            entry.number: (get_night(session, entry.data["night"]), counted_box(entry))
            for entry in summary.nights
        },
        terms={} if summary.is_revalued else value_terms_at(session, through),
        names=Names.for_summary(summary),
    )


@blueprint.get("/luck")
@allow(*OVERSEERS)
def luck() -> ResponseReturnValue:
    found = versions(reading(), id_argument("before"), VERSIONS_ON_A_PAGE + 1)
    shown = found[:VERSIONS_ON_A_PAGE]
    return page(
        "auditor/luck.html",
        returns=[(version, returns_of(reading(), version)) for version in shown],
        club=players_luck(reading(), id_argument("page") or 1),
        faces=faces_thrown(reading()),
        older=url_for(".luck", before=shown[-1].id) if shown != found else None,
    )


@blueprint.get("/staff")
@allow(*OVERSEERS)
def staff() -> ResponseReturnValue:
    actions = journal_page(Filter(at_staffs_discretion=True))
    voids = [line.entry for line in actions.lines if line.entry.kind is EntryKind.VOID]
    what_if = {}
    for entry in voids:
        game = get_game(reading(), entry.data["game"])
        held = balance_after(reading(), jackpot_account(game.table.id), entry.number)
        what_if[entry.number] = game, payouts_if_played_out(game, held)
    return page("auditor/staff.html", journal=actions, what_if=what_if)


@blueprint.get("/export/<form>")
@allow(*OVERSEERS)
def export(form: str) -> ResponseReturnValue:
    if form not in list(ExportFormat):
        raise NotFound(f"The formats are {', '.join(ExportFormat)}.")
    chosen, period = ExportFormat(form), PeriodForm(request.args)
    if not period.validate():
        return page("auditor/report.html", 422, period=period)
    start, end = period.start, period.end
    # Written out first, so that a slow download holds no snapshot open.
    spool = tempfile.TemporaryFile()  # noqa: SIM115  # The response closes it.
    with store().read() as session:
        write_export(session, chosen, spool, start, end)
    spool.seek(0)
    name = f"hooligan-{chosen}{chosen.suffix}"
    response = send_file(spool, chosen.mimetype, as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response
