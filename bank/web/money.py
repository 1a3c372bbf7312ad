"""Cash on the pages: what chips are worth, and reading amounts as people type them."""

import re
from decimal import Decimal
from functools import cache
from typing import Any

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies
from wtforms import Field
from wtforms.form import BaseForm
from wtforms.validators import StopValidation
from wtforms.widgets import TextInput

from bank.cashier.cash import money
from bank.web.context import settings

# Up to two decimals by either mark, so that three digits after a comma can only be thousands.
_AMOUNT = re.compile(r"([0-9]{1,12}|[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,3})?(?:[.,]([0-9]{1,2}))?")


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
    widget = TextInput()
    data: Decimal | None

    def __init__(self, label: str, *, optional: bool = False, **options: Any) -> None:
        super().__init__(
            label, render_kw={"inputmode": "decimal", "autocomplete": "off"}, **options
        )
        self.optional = optional

    def _value(self) -> str:
        if self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else f"{self.data:f}"

    def process_formdata(self, valuelist: list[Any]) -> None:
        found = _AMOUNT.fullmatch(valuelist[0].strip(" $£€¥") if valuelist else "")
        self.data = None
        if found and found[0]:
            whole = re.sub(r"\D", "", found[1] or "0")
            self.data = Decimal(f"{whole}.{found[2]}" if found[2] else whole)

    def pre_validate(self, form: BaseForm) -> None:
        if self.data is None and (self._value().strip() or not self.optional):
            raise StopValidation("Type an amount, like 120 or 120.50.")
