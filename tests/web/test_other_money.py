from decimal import Decimal

import pytest

from bank.accounts import Role
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit
from tests.support.club import Club


@pytest.fixture(params=["charity", "play"])
def club(store, request):
    club = Club(store, bankroll=0)
    changes = {"chips": request.param, "chip_value": Decimal("0.05")}
    club.do(revise_settings, changes, club.banker, club.now)
    club.do(deposit, Transfer(None, 1000, Method.FREE), club.banker, club.now)
    return club


def test_a_jar_found_at_the_count_is_booked_and_the_box_is_exact(club, visit):
    cashier, banker = visit(club.person("Cas", Role.CASHIER)), visit(club.banker)
    booked = cashier.press("Book it", at="/desk/money", purpose="ticket", amount="$15")
    assert "Booked: Ticket money of $15.00 (cash)." in booked.notices
    over = banker.press("Close the night", at="/nights/1/close", opening_float="20", counted="535")
    banker.get(over.document.one(id="unbooked").one("a")["href"])
    assert banker.press("Book it", note="The jar").typed_in("counted") == "535"
    report = banker.press("Close the night")
    assert "The night is closed" in report.notices
    rows = [
        [cell.text for cell in row.all("th") + row.all("td")] for row in report.document.all("tr")
    ]
    assert ["Donations, cash, Banker", "$500.00"] in rows
    assert ["Ticket money, cash, Cas", "$15.00"] in rows
    assert ["Difference", "$0.00"] in rows
    assert club.balance("house") == 1000


def test_a_cashier_is_offered_and_shown_only_money_in(club, visit):
    visit(club.banker).press("Book it", at="/desk/money", purpose="banked", amount="30")
    cashier = visit(club.person("Cas", Role.CASHIER))
    page = cashier.press("Book it", at="/desk/money", amount="5")
    offered = [each["value"] for each in page.document.all("input") if each["name"] == "purpose"]
    assert offered == ["donation", "ticket"]
    assert len(page.document.one(id="booked").all("li")) == 1
    refused = cashier.press("Book it", purpose="expense", amount="5", note="Pizza")
    assert refused.status == 422 and refused.typed_in("note") == "Pizza"


def test_an_amount_typed_for_another_currency_is_not_booked(club, visit):
    banker = visit(club.banker)
    form = banker.get("/desk/money").fill("Book it", amount="5")
    visit(club.banker).press("Save", at="/settings", currency="EUR")
    assert "now EUR" in banker.send(form).error_beside("amount")
    assert "Donation of €5.00" in banker.press("Book it").notices


def test_the_banker_reverses_a_mistake(club, visit):
    banker = visit(club.banker)
    page = banker.press("Book it", at="/desk/money", amount="50")
    banker.get(page.document.one(id="booked").one("a")["href"])
    banker.press("Reverse this entry", reason="Booked twice")
    assert "reversed: Donation of $50.00 (cash)" in banker.get("/journal").text
