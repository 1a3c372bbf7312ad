from decimal import Decimal

import pytest

from bank.accounts import Role
from bank.cashier.other_money import Payment, Purpose, book_money
from bank.cashier.reversals import reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit
from bank.ledger import HOUSE
from bank.nights.cash_box import Count, close_night, counted_box
from bank.refusals import (
    AlreadyReversed,
    BadAmount,
    BadInput,
    BoxDiffers,
    ChipsInUse,
    NotAllowed,
    NotReversible,
)
from bank.reports.charity import raised_so_far
from tests.games.company import assert_sound
from tests.support.club import Club


@pytest.fixture
def club(store):
    club = Club(store, bankroll=0)
    change(club, chips="charity", chip_value=Decimal("0.05"))
    club.do(deposit, Transfer(None, 1000, Method.FREE), club.banker, club.now)
    return club


def change(club, **changes):
    club.do(revise_settings, changes, club.banker, club.now)


def book(club, purpose, amount, method="cash", note="A note", by=None):
    payment = Payment(Purpose(purpose), Decimal(amount), Method(method), note)
    return club.do(book_money, payment, by or club.banker, club.now).number


def undo(club, number):
    club.do(reverse, number, "A mistake", club.banker, club.now)


def close(club, night, opening, counted, reason=""):
    count = Count(Decimal(opening), Decimal(counted), reason)
    return club.do(close_night, night, count, club.banker, club.now)


def test_the_box_counts_the_cash_and_the_charity_what_came_in(club):
    club.player(chips=400)
    book(club, "donation", 500)
    book(club, "ticket", 15, "card")
    book(club, "expense", "42.50")
    book(club, "expense", 9, "card")
    book(club, "banked", 300)
    assert counted_box(close(club, 1, 0, "177.50")).over == 0
    assert club.balance(HOUSE) == 1000
    assert club.read(raised_so_far).in_all == "$535.00"
    assert_sound(club, games=0)


def test_a_cashier_books_only_money_in_and_an_auditor_none(club):
    cashier, auditor = club.person("Cas", Role.CASHIER), club.person("Aud", Role.AUDITOR)
    book(club, "donation", 5, by=cashier)
    for purpose, person in (("expense", cashier), ("banked", cashier), ("donation", auditor)):
        with pytest.raises(NotAllowed):
            book(club, purpose, 5, by=person)
    assert_sound(club, games=0)


@pytest.mark.parametrize("amount", ["0", "-5", "0.001", "1e12", "NaN"])
def test_a_bad_amount_is_refused(club, amount):
    with pytest.raises(BadAmount):
        book(club, "donation", amount)


@pytest.mark.parametrize(
    ("purpose", "method", "note"),
    [("banked", "card", ""), ("donation", "free", ""), ("expense", "cash", " ")],
)
def test_what_makes_no_sense_is_refused(club, purpose, method, note):
    with pytest.raises(BadInput):
        book(club, purpose, 5, method, note)


def test_a_box_that_is_counted_in_chips_takes_no_money(club):
    change(club, chip_value=None)
    with pytest.raises(BadInput, match="what a chip is worth"):
        book(club, "donation", 5)


def test_a_reversal_after_closing_counts_in_the_next_box(club):
    jar = book(club, "donation", 500)
    close(club, 1, 0, 500)
    undo(club, jar)
    with pytest.raises(AlreadyReversed):
        undo(club, jar)
    assert club.read(raised_so_far) == ("$0.00", "−$500.00")
    assert counted_box(close(club, 2, 500, 0)).over == 0
    assert_sound(club, games=0)


def test_a_box_holds_one_currency(club):
    slip = book(club, "donation", 1)
    with pytest.raises(ChipsInUse, match="one currency"):
        change(club, currency="EUR")
    undo(club, slip)
    change(club, currency="GBP")
    cash, card = book(club, "donation", 500), book(club, "donation", 70, "card")
    close(club, 1, 0, 500)
    change(club, currency="EUR")
    with pytest.raises(NotReversible, match="cash in GBP"):
        undo(club, cash)
    undo(club, card)
    book(club, "ticket", 8)
    assert club.read(raised_so_far).in_all == "£500.00 and €8.00"
    assert counted_box(close(club, 2, 0, 8)).over == 0
    assert_sound(club, games=0)


def play_for_fun_with_a_jar(club):
    """The second night's box is $2 short, which turns up on the third."""
    change(club, chips="play")
    book(club, "donation", 5, "card")
    assert counted_box(close(club, 1, 0, 0)) is None
    book(club, "donation", 500)
    with pytest.raises(BoxDiffers, match=r"\$2.00 short"):
        close(club, 2, 0, 498)
    undo(club, close(club, 2, 0, 498, "Not known").number - 1)
    assert counted_box(close(club, 3, 498, 500)) == (498, 500, 500, 498)


def test_with_play_chips_the_box_is_counted_in_money_and_no_chips_move(club):
    play_for_fun_with_a_jar(club)
    assert club.balance(HOUSE) == 1000
    assert_sound(club, games=0)
