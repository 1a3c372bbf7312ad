"""The fee page keeps its figures true as a fee is typed, and as the jackpot grows."""

from playwright.sync_api import expect

from bank.odds import read_odds
from bank.odds.solver import best_return
from tests.support.browsing import press, sign_in

ODDS = """
name = "Snowball"
kind = "pay-table"
max_prize = 300
fee = { min = 10, max = 200 }
pays = { "75-94" = "40 chips", "95+" = "7 to 1" }
jackpot = { total = "300+", start = 200, per_game = 2 }
"""


def test_figures_follow_the_fee_and_the_jackpot_without_moving_the_form(device, hall):
    club, server = hall
    table, ann, bob = club.table(ODDS), club.player("Ann", 500), club.player("Bob")
    phone, asked = sign_in(device(server.address), ann.name), []
    phone.on("request", lambda sent: "/return?" in sent.url and asked.append(sent.url))
    press(phone, "Play here")
    fee, prizes = phone.get_by_label("Your fee"), phone.locator(".terms b")
    expect(prizes).to_have_text(["80", "40"])
    place = phone.locator(".terms").bounding_box()

    fee.clear()
    fee.press_sequentially("125")
    expect(prizes).to_have_text(["300", "40"])
    back = f"At a fee of 125: {best_return(read_odds(ODDS), 125):.1%} back."
    expect(phone.locator(".at-fee")).to_have_text(back)
    assert len(asked) < len("125")

    club.play(table, bob)
    expect(phone.locator("#jackpot")).to_have_text("Jackpot 202")
    expect(fee).to_have_value("125")
    expect(fee).to_be_focused()
    assert phone.locator(".terms").bounding_box() == place
