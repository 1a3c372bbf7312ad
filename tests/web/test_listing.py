from decimal import Decimal

import pytest

from bank.nights.cash_box import Count, close_night
from bank.store.settings import change_settings


@pytest.mark.parametrize(
    ("over", "words"), [("2", "over"), ("-2", "short"), ("0.10", "out by less than a chip")]
)
def test_a_cash_difference_is_told_the_right_way_round(club, visit, over, words):
    club.do(change_settings, chip_value=Decimal(1))
    count = Count(Decimal(0), 100_000 + Decimal(over), "Not known")
    club.do(close_night, 1, count, club.banker, club.now)
    assert f"The cash box was {words}" in visit(club.banker).get("/journal").text
