"""Cash on the pages, and the forms that move chips."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import Any

from babel.core import get_global
from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies
from flask import request
from sqlalchemy.orm import Session
from wtforms import Field, RadioField, StringField
from wtforms.form import BaseForm
from wtforms.validators import InputRequired, StopValidation
from wtforms.widgets import TextInput

from bank import ledger
from bank.accounts import Person
from bank.cashier.money import (
    chips_for,
    currency_name,
    money,
    money_figure,
    most_decimals,
    read_money,
    usual_notes,
)
from bank.cashier.settings import value_terms
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.ledger import CASH, Entry
from bank.refusals import BadAmount, BadInput
from bank.store.models import Table
from bank.store.settings import Chips, Settings, read_settings
from bank.web.context import settings
from bank.web.forms.base import Form, WholeField, options
from bank.web.languages import language, said
from bank.web.views import figures
from bank.words import Words, _, joined, ngettext, pgettext


def worth(chips: int) -> str:
    """What chips are worth, in brackets; nothing where they have no cash value."""
    value = settings().cash_value
    return joined(["(", money(chips * value, settings().currency), ")"], "") if value else ""


@cache
def currencies() -> dict[str, str]:
    in_use = {
        code
        for place in get_global("territory_currencies")
        for code in get_territory_currencies(place)
    }
    return {code: f"{code}: {get_currency_name(code, locale='en')}" for code in sorted(in_use)}


class MoneyField(Field):
    """In the bank's currency, unless another field of the form chooses one."""

    widget = TextInput()
    data: Decimal | None

    def __init__(
        self, label: str, *, optional: bool = False, currency_field: str = "", **options: Any
    ) -> None:
        super().__init__(
            label, render_kw={"inputmode": "decimal", "autocomplete": "off"}, **options
        )
        self.optional, self.currency_field = optional, currency_field

    def _value(self) -> str:
        if self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else f"{self.data:f}"

    def process_formdata(self, valuelist: list[Any]) -> None:
        """It is read when it is checked, since only then has the form's currency been read."""
        self.data = None

    def pre_validate(self, form: BaseForm) -> None:
        typed = self._value()
        if self.optional and not typed.strip():
            return
        currency = (
            form[self.currency_field].data if self.currency_field else settings().box_currency
        )
        try:
            amount = read_money(typed, currency, language())
        except BadAmount as refusal:
            raise StopValidation(refusal.message) from None
        if amount.is_signed():
            raise StopValidation(_("Type an amount of 0 or more."))
        self.data = amount


def _chips(chips: int) -> Words:
    return ngettext("%(num)s chip", "%(num)s chips", chips, num=figures.chips(chips))


def in_money(chips: int) -> Words:
    """The money first, where chips have a value: $20.00 (40 chips)."""
    if not (value := settings().cash_value):
        return _chips(chips)
    return joined([money(chips * value, settings().currency), " (", _chips(chips), ")"], "")


class AmountField(WholeField):
    """Chips, typed as money where they have a value. The `amount` macro draws it."""

    def __init__(
        self, label: str = _("Amount"), *, offers_notes: bool = True, **options: Any
    ) -> None:
        super().__init__(label, **options)
        self.offers_notes = offers_notes
        self.chip_value, self.currency = settings().cash_value, settings().currency
        self.rate = _rate(settings())
        self.sign = get_currency_symbol(self.currency, "en")
        self.decimals = most_decimals(self.currency)
        if self.chip_value:
            unit = currency_name(self.currency)
            # Translators: The label of a box, such as "Amount in euros".
            self.label.text = _("%(label)s in %(currency)s", label=label, currency=unit)
            self.render_kw = {"inputmode": "decimal", "autocomplete": "off"}
        else:
            # Translators: The label of a box, such as "Amount in chips".
            self.label.text = _("%(label)s in chips", label=label)

    def written(self, chips: int) -> str:
        """As it would be typed here."""
        return (
            money(chips * self.chip_value, self.currency)
            if self.chip_value
            else figures.chips(chips)
        )

    @property
    def notes(self) -> dict[int, str]:
        """Those that buy whole chips, each with its label."""
        return {
            note: money(Decimal(note), self.currency, whole=True)
            for note in usual_notes(self.currency)
            if self.offers_notes and self.chip_value and not note % self.chip_value
        }

    def _value(self) -> str:
        if self.chip_value and self.data and not self.raw_data:
            return said(money_figure(f"{self.data * self.chip_value:f}", self.currency))
        return super()._value()

    def process_formdata(self, valuelist: list[Any]) -> None:
        """The button that takes everything carries its own amount."""
        self.raw_data = request.form.getlist("everything") or valuelist
        super().process_formdata(self.raw_data)

    def pre_validate(self, form: BaseForm) -> None:
        if self.optional and not self._typed:
            return
        try:
            self._require_rate_shown(settings())
            if self.chip_value:
                self.data = chips_for(
                    self._value(), self.chip_value, self.currency, self.least, language()
                )
        except BadAmount as refusal:
            raise StopValidation(refusal.message) from None
        super().pre_validate(form)

    def chips(self, session: Session, now: datetime) -> int:
        """0 if it was left empty. Behind the ledger's lock a chip's value cannot change."""
        ledger.lock(session, now)
        if self.value:
            self._require_rate_shown(read_settings(session))
        return self.value

    def _require_rate_shown(self, bank: Settings) -> None:
        if not request.form.get(f"{self.name}_rate", "") == self.rate == _rate(bank):
            raise BadAmount(
                _(
                    "The value of a chip has just changed, so nothing was done. "
                    "Check the amount, and press again."
                ),
                self.short_name,
            )


def _rate(bank: Settings) -> str:
    return " ".join(value_terms(bank).values())


METHODS = {
    Method.CASH: pgettext("way of paying", "Cash"),
    Method.CARD: pgettext("way of paying", "Debit/credit"),
    Method.FREE: pgettext("way of paying", "No charge"),
}


class TransferForm(Form):
    amount = AmountField()
    method = RadioField(_("Paid by"), choices=options(METHODS), default=Method.CASH.value)

    def carry_out(
        self, session: Session, player_id: int | None, actor: Person, now: datetime
    ) -> str:
        """Which way the chips go is the button that was pressed."""
        transfer = Transfer(player_id, self.amount.chips(session, now), Method(self.method.data))
        if "withdraw" in request.form or "everything" in request.form:
            if player_id is not None and read_settings(session).chips is Chips.CHARITY:
                transfer = replace(transfer, method=Method.FREE)
            return chips_out(withdraw(session, transfer, actor, now))
        return chips_in(deposit(session, transfer, actor, now))


def chips_in(entry: Entry) -> str:
    """What to tell whoever booked it, with any sum that they should have taken."""
    chips, method = -entry.amount(CASH), entry.data["method"]
    if not (value := settings().cash_value):
        return ngettext("%(num)s chip added.", "%(num)s chips added.", chips)
    paid = money(chips * value, settings().currency)
    if method == Method.CASH:
        return ngettext(
            "%(num)s chip added, for %(paid)s in cash.",
            "%(num)s chips added, for %(paid)s in cash.",
            chips,
            paid=paid,
        )
    if method == Method.CARD:
        return ngettext(
            "%(num)s chip added, for %(paid)s by debit/credit.",
            "%(num)s chips added, for %(paid)s by debit/credit.",
            chips,
            paid=paid,
        )
    return ngettext(
        "%(num)s chip added, at no charge.", "%(num)s chips added, at no charge.", chips
    )


def chips_out(withdrawal: Entry) -> str:
    """What to tell whoever booked it, with any sum that they must now pay."""
    chips, method = withdrawal.amount(CASH), withdrawal.data["method"]
    if method == Method.FREE:
        return ngettext(
            "%(num)s chip out, with nothing to pay.",
            "%(num)s chips out, with nothing to pay.",
            chips,
        )
    if withdrawal.data["player"] is None:
        return f"{in_money(chips)} taken out of the bankroll."
    taken = ngettext("%(num)s chip out.", "%(num)s chips out.", chips)
    if value := settings().cash_value:
        due = money(chips * value, settings().currency)
        in_cash = _("Pay them %(due)s in cash.", due=due)
        by_card = _("Pay them %(due)s by debit/credit.", due=due)
    else:
        in_cash = _("Pay them for these in cash.")
        by_card = _("Pay them for these by debit/credit.")
    return joined([taken, in_cash if method == Method.CASH else by_card])


def pressed_method() -> Method:
    """For a row of buttons, one for each way of paying."""
    if (pressed := request.form.get("method")) not in list(Method):
        raise BadInput(_("Say how it was paid."))
    return Method(str(pressed))


_THE_HOUSE = "house"


class JackpotForm(Form):
    amount = WholeField("Chips to move")
    to = RadioField("Move them to", [InputRequired("Choose where the chips go.")])
    reason = StringField("Reason", description="The auditor will see this.")

    def offer(self, tables: Iterable[Table]) -> None:
        places = {
            str(table.id): f"The jackpot at {table.name}{'' if table.is_open else ' (closed)'}"
            for table in tables
        }
        self.to.choices = options(places | {_THE_HOUSE: "The house"})

    @property
    def to_table_id(self) -> int | None:
        return None if self.to.data == _THE_HOUSE else int(self.to.data)
