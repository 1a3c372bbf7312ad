"""The journal, for the banker and the auditor."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import SelectField, StringField

from bank.accounts import OVERSEERS, Role
from bank.accounts.people import account_named
from bank.cashier.reversals import REVERSIBLE, reverse
from bank.ledger import CASH, HOUSE, EntryKind, player_account
from bank.ledger.journal import Filter, balances_left, read_line
from bank.refusals import NotFound, Refusal
from bank.tables.managing import list_tables
from bank.web.actions import Done, page, submit
from bank.web.context import now, reading
from bank.web.fields import WholeField
from bank.web.forms import ReasonForm, options, text
from bank.web.guards import allow, me
from bank.web.ids import LARGEST_ID
from bank.web.listing import Names, listing
from bank.web.periods import PeriodForm

blueprint = Blueprint("journal", __name__, url_prefix="/journal")


class FilterForm(PeriodForm):
    player = StringField("Player", render_kw={"placeholder": "A name, or house"})
    game = WholeField("Game", most=LARGEST_ID, optional=True)
    table = SelectField("Table", default="")
    kind = SelectField(
        "Kind",
        choices=options({"": "Any"} | {kind: kind.capitalize() for kind in EntryKind}),
        default="",
    )

    def chosen(self) -> Filter | None:
        """None, with a message beside the field, if it cannot be understood."""
        if not self.validate():
            return None
        try:
            account = self._account()
        except Refusal as refusal:
            self.player.errors = [refusal.message]
            return None
        table = int(self.table.data) if self.table.data else None
        kind = EntryKind(self.kind.data) if self.kind.data else None
        return Filter(account, self.game.data, table, kind, self.start, self.end)

    def _account(self) -> str | None:
        if not (name := text(self.player).strip()):
            return None
        try:
            return player_account(account_named(reading(), name).id)
        except NotFound:
            if name.lower() in (HOUSE, CASH):
                return name.lower()
            raise


@blueprint.get("")
@allow(*OVERSEERS)
def entries() -> ResponseReturnValue:
    form, tables = FilterForm(request.args), list_tables(reading(), only_open=False)
    form.table.choices = options({"": "Any", **{str(table.id): table.name for table in tables}})
    if (chosen := form.chosen()) is None:
        return page("auditor/journal.html", 422, form=form)
    found = listing(chosen)
    balances = balances_left(reading(), [line.entry for line in found.lines])
    return page("auditor/journal.html", form=form, listing=found, balances=balances)


@blueprint.get("/<id:number>")
@allow(*OVERSEERS)
def entry(number: int) -> ResponseReturnValue:
    return _entry_page(number, ReasonForm())


@blueprint.post("/<id:number>")
@allow(Role.BANKER)
def reverse_entry(number: int) -> ResponseReturnValue:
    form, banker = ReasonForm(), me()

    def undo(session: Session) -> Done:
        reverse(session, number, text(form.reason), banker, now())
        return Done(url_for(".entry", number=number), f"Entry {number} is reversed.")

    return submit(form, undo) or _entry_page(number, form)


def _entry_page(number: int, form: ReasonForm) -> ResponseReturnValue:
    line = read_line(reading(), number)
    may_reverse = me().role is Role.BANKER and line.entry.kind in REVERSIBLE
    return page(
        "auditor/entry.html",
        line=line,
        names=Names([line.entry]),
        form=form if may_reverse and (form.errors or not line.reversed_by) else None,
    )
