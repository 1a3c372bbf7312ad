"""Fields that read numbers as people type them."""

import re
from typing import Any

import wtforms
from wtforms import Field
from wtforms.validators import StopValidation
from wtforms.widgets import TextInput

from bank.ledger import MOST_CHIPS
from bank.store.text import plain_number

# 1000, 1,000 or India's 1,00,000.
# A point is left out: 1.000 is a thousand to some people and one to others.
_WHOLE_NUMBER = re.compile(
    r"[0-9]+|[1-9][0-9]{0,2}(?:[, ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
)


class WholeField(Field):
    """WTForms' own IntegerField refuses `1,000` and accepts `1_000`."""

    widget = TextInput()
    data: int | None

    def __init__(
        self,
        label: str,
        *,
        least: int = 1,
        most: int = MOST_CHIPS,
        optional: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(
            label, render_kw={"inputmode": "numeric", "autocomplete": "off"}, **options
        )
        self.least, self.most, self.optional = least, most, optional

    @property
    def value(self) -> int:
        """The number in a form that has passed validation."""
        return self.data or 0

    @property
    def _typed(self) -> str:
        return plain_number(self.raw_data[0] if self.raw_data else "")

    def _value(self) -> str:
        if self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else str(self.data)

    def process_formdata(self, valuelist: list[Any]) -> None:
        is_whole = len(self._typed) < 50 and _WHOLE_NUMBER.fullmatch(self._typed)
        self.data = int(re.sub(r"\D", "", self._typed)) if is_whole else None

    def pre_validate(self, form: wtforms.form.BaseForm) -> None:
        if self.optional and not self._typed:
            return
        if self.data is None or not self.least <= self.data <= self.most:
            raise StopValidation(f"Type a whole number from {self.least:,} to {self.most:,}.")
