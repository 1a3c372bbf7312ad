"""The chips that money buys, shown as it is typed."""

import re
from decimal import Decimal

import pytest
from babel import Locale
from playwright.sync_api import expect

from bank.cashier.money import chips_for, money
from bank.cashier.settings import revise_settings
from bank.refusals import BadAmount
from bank.web.languages import language_of
from tests.support.browsing import press, sign_in


def test_the_chips_shown_are_the_chips_booked(device, hall):
    club, server = hall
    club.do(revise_settings, {"chip_value": Decimal("0.10")}, club.banker, club.now)
    ann = club.player(chips=0)
    desk = sign_in(device(server.address), "Banker")
    desk.goto(f"/desk/players/{ann.id}")
    amount, chips = desk.get_by_label("Amount in US dollars"), desk.locator("output")
    shown = {
        "0.30": "3 chips",
        "0,1": "1 chip",
        "$1,500": "15,000 chips",
        "0.35": "Not whole chips",
        "1.500": "",
    }
    for typed, words in shown.items():
        amount.fill(typed)
        expect(chips).to_have_text(words)
    desk.get_by_role("button", name="$20").dblclick()
    expect(chips).to_have_text("200 chips")
    press(desk, "Buy in")
    expect(desk.locator("#notices")).to_have_text("200 chips added, for $20.00 in cash.")
    press(desk, "Cash out all $20.00")
    expect(desk.locator("#notices")).to_have_text("200 chips out. Pay them $20.00 in cash.")


@pytest.mark.parametrize(("code", "currency"), [("de", "EUR"), ("en", "CAD"), ("fr", "KWD")])
def test_the_script_reads_what_the_page_prints_and_nothing_that_the_server_refuses(
    device, hall, code, currency
):
    club, server = hall
    value, speaking = Decimal("0.05"), language_of(Locale(code))
    club.do(revise_settings, {"chip_value": value, "currency": currency}, club.banker, club.now)
    ann = club.player(chips=0)
    desk = sign_in(device(server.address), "Banker")
    desk.set_extra_http_headers({"Accept-Language": code})
    desk.goto(f"/desk/players/{ann.id}")
    printed = [speaking.say(money(amount, currency)) for amount in ("1.5", "1500", "1234567.05")]
    for typed in (
        *printed,
        "1,500",
        "1.500",
        "1,500.00",
        "1,500,000",
        "1 500,50",
        "£5",
        "$5",
        "1€5",
    ):
        desk.locator("#amount").fill(typed)
        shown = re.sub(r"\D", "", desk.locator("output").inner_text())
        try:
            assert shown == str(chips_for(typed, value, currency, language=speaking)), typed
        except BadAmount:
            assert not shown and typed not in printed, typed
