"""The chips that money buys, shown as it is typed."""

from decimal import Decimal

from playwright.sync_api import expect

from bank.cashier.settings import revise_settings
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
