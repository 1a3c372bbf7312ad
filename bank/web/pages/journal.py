"""The journal, for the banker and the auditor."""

from dataclasses import replace

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import RadioField, SelectField, StringField

from bank.accounts import OVERSEERS, Role
from bank.accounts.shortfalls import require_chips_back
from bank.cashier.reversals import (
    correct_amount,
    line_to_mend,
    require_correctable,
    require_reversible,
    reverse,
    served_by,
    undoing,
)
from bank.cashier.transfers import Method, methods_for
from bank.ledger import CASH, EntryKind
from bank.ledger.journal import Filter, balances_left, read_line
from bank.ledger.kinds import Trait
from bank.refusals import Refusal, why_not
from bank.tables.managing import list_tables
from bank.web.actions import Done, form_page, go, page, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading
from bank.web.forms.base import Form, ReasonForm, WholeField, options, text
from bank.web.forms.money import METHODS, AmountField
from bank.web.forms.seasons import PeriodForm
from bank.web.limits import LARGEST_ID
from bank.web.views.journal import Names, as_booked, entries_naming, journal_page

blueprint = Blueprint("journal", __name__, url_prefix="/journal")


class FilterForm(PeriodForm):
    player = StringField("Name", render_kw={"placeholder": "Part of a name, or House"})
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
        name = text(self.player).strip()
        try:
            named = entries_naming(name) if name else Filter()
        except Refusal as refusal:
            self.player.errors = [refusal.message]
            return None
        table = int(self.table.data) if self.table.data else None
        kind = EntryKind(self.kind.data) if self.kind.data else None
        return replace(
            named, game=self.game.data, table=table, kind=kind, since=self.start, until=self.end
        )


class CorrectionForm(Form):
    amount = AmountField("The right amount")
    method = RadioField("Paid by", choices=options(METHODS))
    reason = StringField("Reason", description="The player and the auditor will see this.")


@blueprint.get("")
@allow(*OVERSEERS)
def entries() -> ResponseReturnValue:
    form, tables = FilterForm(request.args), list_tables(reading(), only_open=False)
    form.table.choices = options({"": "Any", **{str(table.id): table.name for table in tables}})
    if (chosen := form.chosen()) is None:
        return page("auditor/journal.html", 422, form=form)
    found = journal_page(chosen)
    balances = balances_left(reading(), [line.entry for line in found.lines])
    return page("auditor/journal.html", form=form, journal=found, balances=balances)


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


@blueprint.route("/<id:number>/amount", methods=["GET", "POST"])
@allow(Role.BANKER)
def correct_entry(number: int) -> ResponseReturnValue:
    wrong, banker, back = (
        line_to_mend(reading(), number).entry,
        me(),
        url_for(".entry", number=number),
    )
    form = CorrectionForm(
        data={"amount": abs(wrong.amount(CASH)), "method": wrong.data.get("method")}
    )
    has_choice = len(methods_for(reading(), wrong.kind, wrong.data.get("player"))) > 1
    if not has_choice:
        del form.method

    def put_right(session: Session) -> Done:
        amount = form.amount.chips(session, now())
        method = Method(form.method.data) if has_choice else None
        right = correct_amount(session, number, amount, text(form.reason), banker, now(), method)
        message = f"Entry {number} is corrected from {as_booked(wrong)} to {as_booked(right)}."
        return Done(url_for(".entries"), message)

    if done := submit(form, put_right):
        return done
    if obstacle := why_not(require_correctable, reading(), line_to_mend(reading(), number)):
        return go(back, obstacle, "refused")
    cashier = served_by(reading(), wrong)
    names = Names([wrong], [cashier])
    intro = (
        f"{names.describe(wrong)}{names.movements(wrong)}. This reverses it and books the right "
        f"one in one go. The report still counts it under {names.person(cashier)}."
    )
    return form_page(form, f"Correct entry {number}", "Correct it", intro=intro)


def _entry_page(number: int, form: ReasonForm) -> ResponseReturnValue:
    line = read_line(reading(), number)
    may_mend = me().role is Role.BANKER and Trait.REVERSIBLE in line.entry.kind.traits
    mended = line_to_mend(reading(), number)
    obstacle = why_not(require_reversible, reading(), mended)
    return page(
        "auditor/entry.html",
        line=line,
        names=Names([line.entry]),
        form=form if may_mend and (form.errors or not line.reversed_by) else None,
        may_correct=line.entry.kind.is_transfer and not obstacle,
        obstacle=obstacle or why_not(require_chips_back, reading(), undoing(mended.entry).legs),
    )
