"""A small night, from the door to the treasurer's report."""

import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from bank import ledger
from bank.accounts import Role
from bank.cashier.reversals import reverse
from bank.cashier.transfers import Method, Transfer, deposit
from tests.support.books import checked_journal
from tests.support.browsing import DESKTOP, follow, press, sign_in, sign_up
from tests.support.club import ALWAYS_TRIPLES, SATURDAY
from tests.support.databases import environment_for


def open_the_doors(banker):
    """Gives the join code."""
    banker.goto("/settings")
    banker.get_by_label("For stakes").check()
    banker.get_by_label("Cash value of one chip").fill("0.50")
    banker.get_by_label("Currency").select_option("EUR")
    press(banker, "Save")
    follow(banker, "Door poster")
    banker.get_by_label("Anyone with the join code").check()
    press(banker, "Save")
    return banker.locator(".poster .typed b").inner_text()


def buy_in(desk, chips):
    desk.get_by_label("Amount in").fill(f"{int(chips) / 2:g}")
    press(desk, "Buy in")
    expect(desk.locator("#notices")).to_contain_text(f"{chips} chips added")


def score(desk, point, scored):
    follow(desk, f"Point {point}")
    desk.get_by_role("button", name=str(scored), exact=True).click()


def figures(page):
    """The numbers in each row of a report, by the row's heading."""
    rows = [re.split(r"\s*[\t\n]\s*", row.strip()) for row in page.locator("tr").all_inner_texts()]
    return {heading: cells for heading, *cells in rows}


def printed_pages(page):
    papers = [page.pdf(format=paper) for paper in ("A4", "Letter")]
    return [len(re.findall(rb"/Type /Page\b", paper)) for paper in papers]


def test_a_night_reconciles_to_the_chip(device, hall):
    club, server = hall
    club.person("Cass", Role.CASHIER)
    club.table(ALWAYS_TRIPLES)
    club.table(SATURDAY, "The cup", uses_real_dice=True)
    banker = sign_in(device(server.address, DESKTOP), "Banker")
    desk = sign_in(device(server.address), "Cass")
    code = open_the_doors(banker)

    guest = device(server.address)
    guest.goto("/sign-up")
    guest.get_by_label("Join code").fill(code)
    sign_up(guest, "Zoë")
    follow(guest, "Get chips")
    press(guest, "€50")
    expect(guest.locator("output")).to_have_text("100 chips")
    press(guest, "Buy in")
    expect(desk.locator("#queue")).to_contain_text("Buy in €50.00 (100 chips)")
    press(desk, "Debit/credit")
    follow(guest, "Choose a table")
    press(guest, "Play here")
    press(guest, "Pay 10 and play")
    guest.wait_for_selector("form.play")

    desk.get_by_label("Find a player").fill("Walt")
    expect(desk.locator("#found")).to_contain_text("Nobody has those letters")
    follow(desk, "Add a walk-in")
    desk.get_by_label("Table", exact=True).select_option(label="No table yet")
    press(desk, "Add them")
    buy_in(desk, "600")
    banker.goto(desk.url)
    follow(banker, "Entry")
    banker.get_by_label("Reason").fill("Typed 600 for 60")
    press(banker, "Reverse this entry")
    expect(banker.locator("#notices")).to_contain_text("is reversed")
    buy_in(desk, "60")

    follow(desk, "Seat at a table")
    press(desk, "Add them")
    score(desk, "6", 6)
    press(desk, "Undo 6s for Walt")
    expect(desk.get_by_role("button", name="Undo")).to_have_count(0)
    for point in "123456":
        score(desk, point, 3 * int(point))
    score(desk, "H", 20)
    press(desk, "Confirm and pay")
    # 63 and 20 for H make 83, which pays evens.
    expect(desk.get_by_role("row", name="Walt")).to_contain_text(re.compile(r"83\s*20"))

    banker.goto("/house")
    follow(banker, "Close the night")
    press(banker, "Stop new games")
    expect(banker.locator("#closing")).to_contain_text("No new game can start")
    press(banker, "Play out the rest")
    expect(guest.locator("#balance")).to_contain_text("120")
    expect(banker.locator("#closing")).to_contain_text("No game is running")
    banker.locator("li", has_text="Walt").get_by_role("button", name="Cash out").click()
    # The bankroll of 100,000 was paid in cash, then 60 came in and 70 went out.
    expect(banker.locator("#taken")).to_contain_text("gained €49,995.00")
    banker.get_by_label("In the box before tonight").fill("40")
    banker.get_by_label("In the box now").fill("50,033.50")
    press(banker, "Close the night")
    expect(banker.get_by_role("alert")).to_contain_text("€50,035.00, so the box is €1.50 short")
    banker.get_by_label("Why is it over or short?").fill("Wrong change")
    press(banker, "Close the night")
    expect(banker.locator("#notices")).to_contain_text("The night is closed")

    expected = {
        "Cash": ["100,060", "€50,030.00", "70", "€35.00"],
        "Debit/credit": ["100", "€50.00", "0", "€0.00"],
        "Total, net of reversals": ["100,160", "70"],
        "Expected": ["€50,035.00"],
        "Short": ["€1.50"],
        "Fees, less those returned": ["20"],
        "Payouts": ["50"],
        "The house's result": ["−30"],
        "The house": ["0", "99,967"],
        "With players": ["0", "120"],
        "All chips issued": ["0", "100,087"],
    }
    report = figures(banker)
    assert {heading: report[heading] for heading in expected} == expected
    assert (club.balance(ledger.HOUSE), club.balance(ledger.CASH)) == (99_967, -100_087)
    for words in ("Typed 600 for 60", "Wrong change", "entered by Cass"):
        expect(banker.locator("main")).to_contain_text(words)
    assert checked_journal(club.store)[-1]["kind"] == "night"
    audit = [sys.executable, "-m", "bank.cli", "audit"]
    environment = os.environ | environment_for(club.store.engine.url)
    assert "sound" in subprocess.check_output(audit, env=environment, text=True)


def test_a_busy_nights_papers_each_fit_one_page(device, hall):
    club, server = hall
    banker = sign_in(device(server.address, DESKTOP), "Banker")
    open_the_doors(banker)
    table = club.table()
    players = [club.player(f"Wilhelmina Longname {number}") for number in range(3)]
    for player in players:
        club.play(table, player)
    for number in range(8):
        cashier = club.person(f"Bartholomew Cashier {number}", Role.CASHIER)
        for method in [*Method, *Method]:
            sold = club.do(deposit, Transfer(players[0].id, 12_345, method), cashier, club.now)
        for mistake in (sold.number, sold.number - 1):
            club.do(reverse, mistake, "A long story about it. " * 8, club.banker, club.now)
    banker.goto("/nights/1/close")
    banker.get_by_label("In the box now").fill("148,900")
    press(banker, "Close the night")
    banker.get_by_label("Why is it over or short?").fill("Not known")
    press(banker, "Close the night")
    # Those reversals, the short box, and giving chips a value after the bankroll was paid in.
    expect(banker.locator("main")).to_contain_text("Voids, reversals and other things to check: 18")
    expect(banker.locator("main")).to_contain_text("Not known")
    for path in ("/nights/1", "/poster", "/odds/1/wall", "/desk/score-sheets"):
        banker.goto(path)
        assert printed_pages(banker) == [1, 1], path
