from decimal import Decimal

import pytest

from bank.ops.setup import setup_token
from bank.store.settings import change_settings, read_settings
from bank.web import create_app
from bank.web.context import service
from tests.support.books import entries_of
from tests.support.club import PASSWORD
from tests.support.visiting import Visitor


@pytest.fixture
def founder(tmp_path, url, store):
    """At the set-up form."""
    app = create_app(tmp_path, url=url)
    visitor = Visitor(app.test_client())
    visitor.get(f"/set-up/{store.write(setup_token)}")
    yield visitor
    service(app).store.engine.dispose()


def open_bank(founder, **typed):
    usual = {"title": "The Crown", "name": "Banker", "password": PASSWORD}
    return founder.press("Open the bank", **usual | typed)


def test_set_up_checks_only_the_fields_that_it_shows(founder, store):
    page = open_bank(founder, chips="play", welcome_chips="", chip_value="lots")
    assert page.error_beside("welcome_chips") and not page.error_beside("chip_value")
    page = open_bank(founder, chips="sold")
    assert page.error_beside("chip_value") and not page.error_beside("welcome_chips")
    open_bank(founder, chip_value="₹10", currency="INR")
    bank = store.write(read_settings)
    assert (bank.chips, bank.chip_value, bank.currency) == ("sold", 10, "INR")


def test_play_chips_are_set_up_whatever_was_left_in_the_fields_for_money(founder, store):
    open_bank(founder, chips="play", chip_value="lots", method="cash", welcome_chips="٥٠")
    bank = store.write(read_settings)
    assert (bank.name, bank.welcome_chips, bank.chip_value) == ("The Crown", 50, None)
    assert [entry["data"]["method"] for entry in entries_of(store, "deposit")] == ["free"]


def test_a_bank_without_a_name_is_asked_for_one(founder):
    assert open_bank(founder, title=" ").error_beside("title") == "Give a name for the bank."


def test_settings_keep_what_a_hidden_field_held(founder, store):
    open_bank(founder, chips="play", welcome_chips="70")
    founder.press("Save", at="/settings", chips="sold", welcome_chips="", chip_value="2")
    founder.press("Save", at="/settings", chips="play", chip_value="lots")
    founder.press("Save", at="/poster", sign_up="open", join_code="x" * 41, wifi_name="Hall")
    bank = store.write(read_settings)
    assert (bank.chips, bank.welcome_chips, bank.chip_value) == ("play", 70, 2)
    assert (bank.wifi_name, bank.join_code) == ("Hall", "")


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
