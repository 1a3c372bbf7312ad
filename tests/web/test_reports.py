"""What the treasurer reads: the count, the signed report, and what staff did."""

from decimal import Decimal

import pytest

from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.tables.holds import decline
from bank.tables.settling import void_game
from tests.audit.night import BY_THE_SIXES, correct, score, seat_for_real_dice
from tests.support.club import ALWAYS_HELD, Club


@pytest.fixture
def club(store):
    club = Club(store, bankroll=0)
    club.do(revise_settings, {"chip_value": Decimal("0.50")}, club.banker, club.now)
    club.do(deposit, Transfer(None, 1000, Method.FREE), club.banker, club.now)
    return club


@pytest.fixture
def banker(club, visit):
    return visit(club.banker)


def close(banker, night, **typed):
    return banker.press("Close the night", at=f"/nights/{night}/close", **typed)


def test_a_reason_counts_only_for_the_difference_that_was_shown(club, banker):
    club.player()
    assert "$45.00 short" in close(banker, 1, counted="5").error_beside("reason")
    mistyped = banker.press("Close the night", counted="4.9", reason="Not known")
    assert "$45.10 short" in mistyped.error_beside("reason")
    assert "$1.00 short" in banker.press("Close the night", counted="49").error_beside("reason")
    assert "The night is closed" in banker.press("Close the night").notices
    assert club.balance("house") == 998


def test_a_question_about_the_float_does_not_stand_in_for_showing_the_difference(club, banker):
    club.player()
    close(banker, 1, counted="50")
    asked = close(banker, 2, opening_float="20", counted="2")
    assert "$18.00 short" in asked.error_beside("reason")
    assert banker.press("Close the night", reason="Not known").error_beside("float_reason")
    mistyped = banker.press("Close the night", counted="0.2", float_reason="")
    assert "$19.80 short" in mistyped.error_beside("reason")
    assert "is closed" in banker.press("Close the night", float_reason="Banked").notices


def test_a_period_keeps_its_money_when_chips_change_kind_but_not_value(club, banker):
    club.do(withdraw, Transfer(club.player().id, 100), club.banker, club.now)
    club.do(revise_settings, {"chips": "charity"}, club.banker, club.now)
    assert "each worth $0.50" in banker.get("/audit/report").text


def test_a_changed_float_is_explained_in_every_report(club, banker):
    club.player()
    close(banker, 1, counted="50")
    assert close(banker, 2, opening_float="20", counted="20").error_beside("float_reason")
    signed = banker.press("Close the night", float_reason="Takings banked").text
    assert "$30.00 less than the last count of $50.00: Takings banked" in signed
    period = banker.get("/audit/report").text
    assert "float cut by $30.00" in period and "each worth $0.50" in period
    assert "Takings banked" in banker.get("/audit/staff").text


def test_a_period_is_not_put_into_money_at_a_value_that_held_for_only_part_of_it(club, banker):
    club.do(withdraw, Transfer(club.player().id, 100), club.banker, club.now)
    close(banker, 1, counted="0")
    club.do(revise_settings, {"chip_value": Decimal(3)}, club.banker, club.now)
    period = banker.get("/audit/report").text
    assert "value changed" in period and "Chips are sold, at $3.00 each" in period
    assert "$300.00" not in period and "$50.00" in banker.get("/nights/1").text


def test_a_signed_report_says_who_got_what_and_stays_as_it_was(club, banker):
    ann = club.player()
    voided, declined = club.enter(club.table(), ann), club.play(club.table(ALWAYS_HELD), ann).id
    club.do(void_game, voided, "Spilt", club.banker, club.now)
    club.do(decline, declined, ann.id, "Under age", club.banker, club.now)
    scored = score(club, seat_for_real_dice(club, BY_THE_SIXES, ann), 4)
    correct(club, scored, 5)
    close(banker, 1, counted="50")
    signed = banker.get("/nights/1").document.one("main").text
    for words in ("fees returned: Ann +10 ", "Held for Ann −30, Ann +10 ", "corrected: Ann +30 "):
        assert words in signed
    correct(club, scored, 0)
    assert banker.get("/nights/1").document.one("main").text == signed


def test_the_bankroll_and_gifts_are_among_what_staff_did_but_paid_buy_ins_are_not(club, banker):
    ann = club.player(chips=77)
    club.do(deposit, Transfer(ann.id, 400, Method.FREE), club.banker, club.now)
    club.do(withdraw, Transfer(None, 900), club.banker, club.now)
    club.play(club.table(), ann, fee=1)
    listed = banker.get("/audit/staff").text
    assert "Chips given: Ann +400" in listed and "Out of the bankroll (cash): House −900" in listed
    assert "+77" not in listed and "Fee for" not in listed and "settled" not in listed


def test_settling_up_says_what_to_hand_over(club, banker):
    club.player("Ann", 260), club.player("Bob", 10)
    paid = banker.press("Cash out", at="/nights/1/close")
    assert "Ann is cashed out: pay them for 260 chips ($130.00)" in paid.notices
    assert "Bob gave back 10 chips" in banker.press("Take them back for nothing").notices
