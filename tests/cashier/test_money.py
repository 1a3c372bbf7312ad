from decimal import Decimal

import pytest
from werkzeug.datastructures import MultiDict
from wtforms import Form

from bank.cashier.cash import money
from bank.web.money import MoneyField


class CountForm(Form):
    counted = MoneyField("Counted")


@pytest.mark.parametrize(
    ("typed", "amount"),
    [(" 1,000 ", "1000"), ("$1,234.50", "1234.50"), ("12,5", "12.5"), (".5", "0.5"), ("0", "0")],
)
def test_cash_is_read_as_people_type_it(typed, amount):
    form = CountForm(MultiDict({"counted": typed}))
    assert form.validate() and form.counted.data == Decimal(amount)


@pytest.mark.parametrize("typed", ["", "-5", "1e3", "NaN", "true", "1.000", "1,00,0", "9" * 30])
def test_anything_else_is_refused_and_kept_for_mending(typed):
    form = CountForm(MultiDict({"counted": typed}))
    assert not form.validate() and f'value="{typed}"' in form.counted()


def test_cash_is_shown_in_its_currency_or_as_chips():
    assert (money("-1234.5", "EUR"), money("1200", None)) == ("−€1,234.50", "1,200")
