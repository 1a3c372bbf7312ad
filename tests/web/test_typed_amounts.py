from decimal import Decimal

import pytest

from bank.store.settings import change_settings, read_settings
from tests.support.books import entries_of


def test_a_chips_value_is_read_in_the_currency_chosen_beside_it(club, visit):
    banker = visit(club.banker)
    page = banker.press("Save", at="/settings", chips="sold", chip_value="1,500", currency="TND")
    assert "ambiguous" in page.error_beside("chip_value")
    assert page.typed_in("chip_value") == "1,500"
    assert "0 or more" in banker.press("Save", chip_value="-1").error_beside("chip_value")
    banker.press("Save", chip_value="1.500")
    assert banker.press("Save", at="/settings").notices == "The settings are saved."
    assert club.read(read_settings).chip_value == Decimal("1.5")


def test_the_box_is_counted_in_the_banks_currency(club, visit):
    dinars = {"chips": "sold", "chip_value": Decimal("0.025"), "currency": "KWD"}
    club.do(lambda session: change_settings(session, **dinars))
    banker = visit(club.banker)
    page = banker.press("Close the night", at="/nights/1/close", counted="12,500")
    assert "ambiguous" in page.error_beside("counted")
    banker.press("Close the night", counted="KWD12.500")
    banker.press("Close the night", reason="Not known")
    (night,) = entries_of(club.store, "night")
    assert Decimal(night["data"]["counted"]) == Decimal("12.5")


@pytest.mark.parametrize(
    ("typed", "chips"),
    [("٥٠", 50), ("۵۰", 50), ("५०", 50), ("١٬٠٠٠", 1000), ("1,00,000", 10**5), ("5²", None)],
)
def test_chips_are_read_in_the_digits_of_any_script(club, visit, typed, chips):
    visit(club.banker).press("Save", at="/settings", buy_in_cap=typed)
    assert club.read(read_settings).buy_in_cap == chips
