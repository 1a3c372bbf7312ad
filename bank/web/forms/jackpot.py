"""The form with which the banker moves chips out of a jackpot."""

from collections.abc import Iterable

from wtforms import RadioField, StringField
from wtforms.validators import InputRequired

from bank.store.models import Table
from bank.web.forms.base import Form, options
from bank.web.forms.fields import WholeField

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
