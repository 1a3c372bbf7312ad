"""From the set-up link to a paid game, for each kind of night. Then the whole crowd sits down."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from bank.accounts import Person, Role
from bank.accounts.people import account_named, add_account
from bank.cashier.transfers import Transfer, deposit
from bank.games.entering import Entrant, enter
from bank.games.offers import offer_game
from bank.ops.startup import open_store
from bank.store.engine import sqlite_url
from bank.store.settings import read_settings
from bank.tables.managing import list_tables
from tests.faults.processes import Serving, eventually
from tests.support.books import entries_of
from tests.support.browsing import DESKTOP, follow, press
from tests.support.club import PASSWORD

CROWD = 48


@pytest.fixture
def new_bank(tmp_path):
    url = sqlite_url(tmp_path / "hall")
    store = open_store(url)
    with Serving(tmp_path, url) as server:
        yield store, server
    store.engine.dispose()


def set_up(banker, server, night, dice):
    banker.goto(eventually(lambda: re.search(r"/set-up/\w+", server.output))[0])
    banker.get_by_label("Name of the club").fill("The Crown")
    banker.get_by_label("Your name").fill("Bea")
    banker.get_by_label("Password").fill(PASSWORD)
    banker.get_by_label(f"For {night}").check()
    banker.get_by_label("how many are coming").fill(str(CROWD))
    if night != "fun":
        expect(banker.get_by_label("Currency")).to_have_value("GBP")
        banker.get_by_label("one game cost").fill("2")
    if night == "stakes":
        # Just enough for prizes of 2 to 1.
        banker.get_by_label("afford to lose").fill(f"£{CROWD * 4}")
    banker.get_by_label(dice).check()
    press(banker, "Open the bank")
    expect(banker.locator(".poster")).to_contain_text("The Crown")


def pay_on_a_phone(guest, banker, night):
    guest.goto("/sign-up")
    guest.get_by_label("Your name").fill("Zoë")
    if night == "stakes":
        guest.get_by_label("PIN or password").fill("246810")
    press(guest, "Sign up")
    guest.wait_for_url("**/lobby")
    if night != "fun":
        follow(banker, "Go to the desk")
        follow(banker, "Zoë")
        banker.get_by_label("Amount in").fill("20")
        press(banker, "Buy in")
        expect(banker.locator("#standing")).to_contain_text("200 chips (£20.00)")
        expect(guest.locator("#balance")).to_contain_text("200")
    press(guest, "Play here")
    press(guest, "and play")
    guest.wait_for_selector("form.play")


def pay_at_the_desk(banker, night):
    follow(banker, "Go to the desk")
    follow(banker, "Seat a player")
    banker.get_by_label("Name").fill("Zoë")
    if night != "fun":
        banker.get_by_label("Amount").fill("20")
    press(banker, "Add them")
    expect(banker.locator("#seated")).to_contain_text("Zoë")


def seat_the_others(session):
    """All at the table with the largest prizes, which is the first."""
    now, banker = datetime.now(UTC), Person.of(account_named(session, "Bea"))
    table = list_tables(session)[0]
    fee = table.odds_version.odds.max_fee
    for number in range(1, CROWD):
        guest = add_account(session, f"Guest {number}", Role.PLAYER, None, None, now)
        deposit(session, Transfer(guest.id, fee), banker, now)
        game = offer_game(session, table.id, guest, now)
        enter(session, game.id, Entrant(guest, fee), banker if table.uses_real_dice else guest, now)


@pytest.mark.parametrize("dice", ["phones", "cup"])
@pytest.mark.parametrize("night", ["fun", "charity", "stakes"])
def test_from_the_set_up_link_to_the_whole_crowd_playing(device, new_bank, night, dice):
    store, server = new_bank
    banker = device(server.address, DESKTOP, timezone_id="Europe/London")
    set_up(banker, server, night, dice)
    if night == "stakes":
        expect(banker.locator("#notices")).to_contain_text("could cost you £192.00 at most")
    if dice == "phones":
        pay_on_a_phone(device(server.address), banker, night)
    else:
        pay_at_the_desk(banker, night)

    store.write(seat_the_others)
    fees = [entry["data"] for entry in entries_of(store, "fee")]
    assert len({fee["player"] for fee in fees}) == CROWD
    assert {fee["dice"] for fee in fees} == {"entered" if dice == "cup" else "derived"}
    bank = store.write(read_settings)
    assert (bank.time_zone, bank.currency, bank.crowd) == ("Europe/London", "GBP", CROWD)
