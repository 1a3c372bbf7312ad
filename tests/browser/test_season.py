"""A secretary's season: the roster, the cards, three short nights and the final."""

from playwright.sync_api import expect

from bank.accounts import Person
from bank.accounts.people import account_named
from bank.store.settings import change_settings
from tests.support.books import checked_journal
from tests.support.browsing import DESKTOP, choose_pin, follow, press, sign_in
from tests.support.club import ALWAYS_TRIPLES
from tests.support.sheets import score_game

ROSTER = "Members 2026\n\nFirst name\tSurname\tChips\nAnn\tLee\t50\nBob\tNg\t50\nCy\tOrr\t50"
NAMES = ("Ann Lee", "Bob Ng", "Cy Orr")
NIGHTS = ((50, 40, 30), (30, 50, 40), (50, 40, 30))


def from_the_menu(page, name):
    page.get_by_text("Menu").click()
    follow(page, name)


def with_card(phone, code):
    phone.goto(f"/card?code={code}")
    choose_pin(phone)
    press(phone, "Sign in")
    expect(phone.locator("#balance")).to_contain_text("50")
    return phone


def test_three_nights_from_the_roster_to_the_final(device, hall):
    club, server = hall
    club.do(change_settings, chips="play")
    table = club.table(ALWAYS_TRIPLES, uses_real_dice=True)
    banker = sign_in(device(server.address, DESKTOP), "Banker")
    from_the_menu(banker, "People")
    follow(banker, "import members")
    banker.get_by_label("Paste").fill(ROSTER)
    press(banker, "Preview")
    press(banker, "Add them")
    press(banker, "Make 3 cards")
    expect(banker.locator(".card-number")).to_have_count(3)
    codes = banker.locator(".card-number").all_inner_texts()
    phones = [with_card(device(server.address), code) for code in codes[:2]]

    from_the_menu(banker, "Season")
    banker.get_by_label("Name of the season").fill("Spring")
    banker.get_by_label("First day").fill("2026-01-01")
    banker.get_by_label("Season score, earned by").check()
    banker.get_by_label("Nights that count").fill("2")
    press(banker, "Save the season")
    expect(banker.locator("main")).to_contain_text("No game has been played")

    members = [Person.of(club.read(account_named, name)) for name in NAMES]
    for night, totals in enumerate(NIGHTS, 1):
        for member, total in zip(members, totals, strict=True):
            score_game(club, table, {member: total})
        banker.goto(f"/nights/{night}/close")
        press(banker, "Close the night")
        follow(banker, "The whole ranking")
        expect(banker.locator("tbody tr")).to_have_count(3)
        banker.goto("/house")
        press(banker, "Open the doors")
        expect(banker.get_by_text("No new games can start")).to_have_count(0)

    from_the_menu(banker, "Season")
    expect(banker.locator("#standings td b")).to_have_text(["20", "18", "14"])
    banker.get_by_label("Players").fill("2")
    press(banker, "Open the final")
    expect(banker.locator("#final")).to_contain_text("open to Ann Lee, Bob Ng.")
    for phone in phones:
        phone.goto("/lobby")
        phone.locator("li", has_text="Final: Spring").get_by_role("button").click()
        press(phone, "Pay 10 and play")
        phone.wait_for_selector("#gathering, #seat")
    for phone in phones:
        phone.goto(f"{phone.url}/finish")
        press(phone, "Yes, finish for me")
    expect(phones[0].locator("#result")).to_be_visible()
    from_the_menu(phones[0], "Season")
    expect(phones[0].locator("#final")).to_contain_text("Won by")
    assert sum(map(club.balance, members[:2])) == 2 * (50 + 3 * 20) + 100
    checked_journal(club.store)
