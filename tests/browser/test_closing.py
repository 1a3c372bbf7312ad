"""The closing page as games end, and the report on paper."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from bank.accounts import Role
from bank.cashier.reversals import reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit
from bank.nights.cash_box import Count, close_night
from bank.nights.closing import stop_new_games
from tests.audit.night import BY_THE_SIXES, score, seat_for_real_dice
from tests.browser.test_night import printed_pages
from tests.support.browsing import DESKTOP, press, sign_in

LONG_REASON = "Wilhelmina was handed the wrong change, and nobody saw how much. " * 4


def test_the_night_offers_to_close_only_while_no_game_runs(device, hall):
    club, server = hall
    ann, table = club.player(), club.table()
    banker = sign_in(device(server.address), "Banker")
    banker.goto("/nights/1/close")
    close, main = banker.get_by_role("button", name="Close the night"), banker.locator("main")
    banker.get_by_label("In the box now").fill("12")
    game = club.enter(table, ann)
    expect(main).to_contain_text(f"Game {game} is not over")
    expect(close).to_have_count(0)
    # As if it had been sent just before the game began.
    with banker.expect_navigation():
        banker.get_by_label("In the box now").evaluate("field => field.form.submit()")
    expect(main).to_contain_text(f"Game {game} is not over")
    club.finish(game)
    expect(close).to_be_visible()
    expect(main).not_to_contain_text("is not over")
    expect(banker.get_by_label("In the box now")).to_have_value("12")


def test_a_printed_list_is_ticked_on_paper_typed_back_and_paid_as_printed(device, hall):
    club, server = hall
    club.do(revise_settings, {"chip_value": Decimal(2), "currency": "EUR"}, club.banker, club.now)
    players = [club.player(name, chips) for name, chips in (("Ann", 10), ("Bob", 20), ("Cy", 40))]
    banker = sign_in(device(server.address), "Banker")
    banker.goto("/settle-up")
    banker.emulate_media(media="print")
    paper = [row.inner_text().split()[:2] for row in banker.locator("tbody tr").all()]
    assert paper == [["Ann", "10"], ["Bob", "20"], ["Cy", "40"]]
    banker.emulate_media(media="screen")
    tick = banker.get_by_label(f"{paper[1][0]} keeps their chips")
    free, main = banker.get_by_label("Taken back for nothing"), banker.locator("main")
    tick.check()
    free.check()
    expect(main).to_contain_text("Nobody is paid")
    for go_back in (banker.go_back, banker.get_by_role("link", name="No, back").click):
        press(banker, "Settle up with everyone…")
        expect(main).to_contain_text("Keeping their chips: Bob")
        go_back()
        expect(tick).to_be_checked()
        expect(free).to_be_checked()
    banker.wait_for_load_state()
    banker.get_by_label("Cashed out, from the box").check()
    banker.emulate_media(media="print")
    expect(banker.locator("tfoot")).to_have_text("To settle: 2 players 50 (€100.00)")
    expect(banker.get_by_text("not counted: Bob")).to_be_visible()
    banker.emulate_media(media="screen")
    press(banker, "Settle up with everyone…")
    press(banker, "Yes, cash them out")
    expect(main).to_contain_text("pay them for 50 chips (€100.00)")
    assert [club.balance(player) for player in players] == [0, 20, 0]


# The first is the fullest report that is printed at full size.
@pytest.mark.parametrize(("methods", "mistakes"), [(1, 1), (1, 10), (3, 10)])
def test_three_cashiers_and_their_mistakes_fit_one_page(device, hall, methods, mistakes):
    club, server = hall
    club.banker = club.person("Maximiliana Wolfeschlegelstein", Role.BANKER)
    club.do(revise_settings, {"chip_value": Decimal(1)}, club.banker, club.now)
    club.do(close_night, 1, Count(counted=Decimal(100_000)), club.banker, club.now)
    club.do(stop_new_games, False, club.banker, club.now)
    table = club.table()
    players = [club.player(f"Wilhelmina Featherstonehaugh-Smythe {number}") for number in range(3)]
    for player in players:
        club.play(table, player)
    score(club, seat_for_real_dice(club, BY_THE_SIXES, players[0]), 4)
    for method in (Method.CARD, Method.FREE):
        club.do(deposit, Transfer(None, 500, method), club.banker, club.now)
    for number in range(3):
        cashier = club.person(f"Bartholomew Cholmondeley-Warner {number}", Role.CASHIER)
        for method in list(Method)[:methods]:
            club.do(deposit, Transfer(players[0].id, 100, method), cashier, club.now)
    for _ in range(mistakes):
        sold = club.do(deposit, Transfer(players[0].id, 12_345), cashier, club.now)
        club.do(reverse, sold.number, LONG_REASON, club.banker, club.now)
    count = Count(Decimal(50), Decimal(645), LONG_REASON, LONG_REASON)
    club.do(close_night, 2, count, club.banker, club.now)
    banker = sign_in(device(server.address, DESKTOP), "Banker")
    banker.goto("/nights/2")
    assert printed_pages(banker) == [1, 1]
