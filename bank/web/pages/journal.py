"""The journal, for the banker and the auditor."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from bank.accounts import OVERSEERS, Role
from bank.cashier.transfers import REVERSIBLE, reverse
from bank.ledger.journal import Filter, read_line
from bank.web.actions import Done, page, submit
from bank.web.context import now, reading
from bank.web.forms import ReasonForm, text
from bank.web.guards import allow, me
from bank.web.listing import Names, listing

blueprint = Blueprint("journal", __name__, url_prefix="/journal")


@blueprint.get("")
@allow(*OVERSEERS)
def entries() -> ResponseReturnValue:
    return page("auditor/journal.html", listing=listing(Filter()))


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
