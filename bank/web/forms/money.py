"""Cash on the pages: what chips are worth, and reading amounts as people type them."""

from decimal import Decimal
from functools import cache
from typing import Any

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies
from wtforms import Field
from wtforms.form import BaseForm
from wtforms.validators import StopValidation
from wtforms.widgets import TextInput

from bank.cashier.cash import money, read_money
from bank.refusals import BadAmount
from bank.web.context import settings


def worth(chips: int) -> str:
    """What chips are worth, in brackets; nothing where they have no cash value."""
    value = settings().cash_value
    return f"({money(chips * value, settings().currency)})" if value else ""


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
        field = self.currency_field
        try:
            amount = read_money(typed, form[field].data if field else settings().cash_currency)
        except BadAmount as refusal:
            raise StopValidation(refusal.message) from None
        if amount.is_signed():
            raise StopValidation("Type an amount of 0 or more.")
        self.data = amount
