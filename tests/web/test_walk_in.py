"""A name, a buy-in and a seat, in one form."""

import pytest

from bank.accounts import Role
from bank.accounts.people import account_named, find_players
from bank.cashier.settings import revise_settings
from tests.support.books import checked_journal
from tests.support.club import POT
from tests.support.databases import on_both_databases


@pytest.fixture
def desk(club, visit):
    terms = {"chips": "sold", "chip_value": "0.50", "currency": "USD"}
    club.do(revise_settings, terms, club.banker, club.now)
    club.table(POT, seats=6, uses_real_dice=True)
    desk = visit(club.person("Cass", Role.CASHIER))
    desk.get("/desk/seat")
    return desk


def chips_of(club, name):
    return club.balance(f"player:{club.read(account_named, name).id}")


@on_both_databases
def test_six_people_take_six_forms_however_often_each_is_sent(club, desk):
    names = ["Al", "Bo", "Cy", "Di", "Ed", "Flo"]
    for name in names:
        form = desk.page.fill("Add them", name=name, amount="20")
        assert "40 chips added, for $20.00 in cash" in desk.send(form).notices
        assert "already done" in desk.send(form).notices
    assert "Al: which point?" in desk.page.text
    assert [chips_of(club, name) for name in names] == [30] * 6
    checked_journal(club.store)


def test_a_refused_seat_leaves_no_account_and_no_buy_in(club, desk):
    page = desk.press("Add them", name="Al", amount="2")
    assert "Not enough chips" in page.error_beside("fee")
    assert (page.typed_in("name"), page.typed_in("amount")) == ("Al", "2")
    assert club.read(find_players) == [] and club.balance("cash") == -100_000


def test_money_goes_to_a_known_name_only_once_the_cashier_is_sure(club, desk):
    sam = club.player("Sam")
    assert "Sam already has an account" in desk.press("Add them", name="sam", amount="5").text
    assert club.balance(sam) == 100
    assert "Sam is seated" in desk.press("Add them").notices
    assert club.balance(sam) == 100 + 10 - 10 and len(club.read(find_players)) == 1


def test_a_walk_in_sits_at_the_real_dice_unless_told_otherwise(club, desk):
    page = desk.press("Add them", at="/desk/walk-in", name="Al", amount="20")
    assert "Al is seated" in page.notices and chips_of(club, "Al") == 30


def test_a_walk_in_is_not_given_to_the_computer_unasked(club, visit):
    club.table(POT, seats=6)
    page = visit(club.banker).press("Add them", at="/desk/walk-in", name="Al")
    assert page.path.startswith("/desk/players/")


def test_a_walk_in_who_buys_nothing_is_asked_for_an_amount(club, desk):
    page = desk.press("Add them", at="/desk/walk-in", name="Al")
    assert "Not enough chips" in page.error_beside("amount")
    assert page.typed_in("name") == "Al" and club.read(find_players) == []


def test_a_walk_in_does_not_take_a_seat_on_a_namesakes_chips(club, desk):
    sam = club.player("Sam")
    page = desk.press("Add them", at="/desk/walk-in", name="Sam")
    assert "Sam already has an account" in page.text and club.balance(sam) == 100


def test_a_walk_in_needs_no_seat(club, desk):
    page = desk.press("Add them", at="/desk/walk-in", name="Al", amount="5", table="0")
    assert page.path.startswith("/desk/players/") and chips_of(club, "Al") == 10


def test_an_empty_fee_is_that_of_the_table_chosen(club, desk, visit):
    table = club.table(POT, seats=6, uses_real_dice=True)
    banker = visit(club.banker)
    page = banker.press("Change the table", at=f"/house/tables/{table}/odds", fee="1.50")
    assert "now costs $1.50 (3 chips)" in page.notices
    assert "(real dice), fee 3" in desk.get("/desk/seat").text
    desk.press("Add them", name="Al", amount="5", table=str(table))
    assert chips_of(club, "Al") == 10 - 3
    checked_journal(club.store)


def test_a_second_sam_at_one_table_is_asked_about(club, desk):
    desk.press("Add them", name="Sam", amount="20")
    page = desk.press("Add them", at="/desk/seat", name="Sam", amount="10")
    assert "Sam already has an account" in page.text and chips_of(club, "Sam") == 30


def test_only_a_name_from_the_list_is_seated_on_its_own_chips_unasked(club, desk):
    sam = club.player("Sam")
    assert "Sam already has an account" in desk.press("Add them", name="sam").text
    assert club.balance(sam) == 100
    page = desk.press("Add them", at="/desk/seat", name="Sam")
    assert page.notices == "Sam already had an account. Sam is seated."


def test_a_walk_in_who_shares_a_name_with_staff_is_asked_for_a_fuller_one(desk):
    assert "already called Cass" in desk.press("Add them", name="Cass").error_beside("name")
