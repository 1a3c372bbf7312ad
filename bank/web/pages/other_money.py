"""Booking money that buys no chips."""

from decimal import Decimal

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session
from wtforms import HiddenField, RadioField, StringField

from bank import ledger
from bank.accounts import DESK, Role
from bank.cashier.money import currency_name
from bank.cashier.other_money import Payment, Purpose, book_money, require_currency
from bank.cashier.transfers import Method
from bank.games.tallies import tonight
from bank.ledger import EntryKind
from bank.ledger.journal import Filter, read_page
from bank.refusals import BadInput, why_not
from bank.store.settings import read_settings
from bank.web.actions import Done, local_path, page, submit
from bank.web.auth import allow, me
from bank.web.context import now, reading, settings
from bank.web.forms.base import Form, options, text
from bank.web.forms.money import METHODS, MoneyField
from bank.web.views.journal import Names
from bank.words import _

blueprint = Blueprint("other_money", __name__, url_prefix="/desk/money")

_PURPOSES = {
    Purpose.DONATION: _("In: a donation"),
    Purpose.TICKET: _("In: ticket money, apart from any chips"),
    Purpose.EXPENSE: _("Out: an expense"),
    # Translators: a high-street bank, not the house.
    Purpose.BANKED: _("Out: cash taken to the bank"),
}


class PaymentForm(Form):
    purpose = RadioField(_("What is it?"), default=Purpose.DONATION.value)
    amount = MoneyField(_("Amount"))
    method = RadioField(
        _("Paid by"),
        choices=options({way: METHODS[way] for way in (Method.CASH, Method.CARD)}),
        default=Method.CASH.value,
    )
    note = StringField(
        _("What was it for?"), description=_("Such as “The jar on the bar” or “Pizza”.")
    )
    shown_currency = HiddenField()


@blueprint.route("", methods=["GET", "POST"])
@allow(*DESK)
def book() -> ResponseReturnValue:
    form, actor = PaymentForm(request.form or request.args), me()
    offered = [each for each in Purpose if each.is_income or actor.role is Role.BANKER]
    form.purpose.choices = options({each: _PURPOSES[each] for each in offered})
    back = local_path(request.args.get("then"))

    def save(session: Session) -> Done:
        ledger.lock(session, now())
        if (currency := require_currency(read_settings(session))) != form.shown_currency.data:
            raise BadInput(
                _("The currency is now %(currency)s. Check the amount.", currency=currency),
                "amount",
            )
        amount, method = form.amount.data or Decimal(0), Method(form.method.data)
        payment = Payment(Purpose(form.purpose.data), amount, method, text(form.note))
        entry = book_money(session, payment, actor, now())
        what = Names([entry]).describe(entry)
        return Done(back or url_for(".book"), _("Booked: %(what)s.", what=what))

    if done := submit(form, save):
        return done
    form.shown_currency.data = settings().box_currency
    unit = currency_name(settings().currency)
    form.amount.label.text = _("%(label)s in %(currency)s", label=_("Amount"), currency=unit)
    began = tonight(reading()).after_entry
    lines = [
        line
        for line in read_page(reading(), Filter(kind=EntryKind.MONEY), None).lines
        if line.entry.number > began and line.entry.data["purpose"] in offered
    ]
    return page(
        "desk/other_money.html",
        form=form,
        obstacle=why_not(require_currency, settings()),
        back=back,
        lines=lines,
        names=Names(line.entry for line in lines),
    )
