from functools import partial

import pytest

from bank.accounts import Role
from bank.cashier.joining import join
from bank.cashier.reversals import reverse
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.ledger import CASH, HOUSE
from bank.ledger.journal import read_line
from bank.refusals import (
    AlreadyReversed,
    BadAmount,
    BadText,
    NotAllowed,
    NotEnoughChips,
    NotFound,
    NotReversible,
    StaffNeverPlay,
)
from bank.store.settings import Chips, change_settings
from tests.support.books import checked_journal, entries_of
from tests.support.club import ALWAYS_LOSES, ALWAYS_TRIPLES
from tests.support.races import at_once, refusals


def test_chips_come_from_and_return_to_the_cash_box(club):
    ann, cashier = club.player(chips=0), club.person("Cas", Role.CASHIER)
    bought = club.do(deposit, Transfer(ann.id, 50, Method.CARD), cashier, club.now)
    cashed = club.do(withdraw, Transfer(ann.id, 20), cashier, club.now)
    assert (bought.data["method"], cashed.data["method"]) == ("card", "cash")
    assert bought.actor == cashier.id
    assert (club.balance(ann), club.balance(CASH)) == (30, -100_030)


def test_bad_amounts_and_the_wrong_people_are_refused(club):
    ann, banker = club.player(), club.banker
    cashier, auditor = club.person("Cas", Role.CASHIER), club.person("Aud", Role.AUDITOR)
    before = checked_journal(club.store)
    amounts = (-5, 0, 1.5, 1e3, "1e3", float("nan"), True, 10**30)
    for transfer, actor, refusal in (
        *[(Transfer(ann.id, amount), banker, BadAmount) for amount in amounts],
        (Transfer(ann.id, 5), ann, NotAllowed),
        (Transfer(ann.id, 5), auditor, NotAllowed),
        (Transfer(None, 5), cashier, NotAllowed),
        (Transfer(cashier.id, 5), cashier, StaffNeverPlay),
        (Transfer(999, 5), banker, NotFound),
    ):
        for use_case in (deposit, withdraw):
            with pytest.raises(refusal):
                club.do(use_case, transfer, actor, club.now)
    assert checked_journal(club.store) == before


def test_only_the_unreserved_bankroll_can_leave_and_the_win_is_still_paid(club):
    ann = club.player()
    game = club.enter(club.table(ALWAYS_TRIPLES), ann)
    with pytest.raises(NotEnoughChips, match="99,980 chips available"):
        club.do(withdraw, Transfer(None, 99_981), club.banker, club.now)
    club.do(withdraw, Transfer(None, 99_980), club.banker, club.now)
    club.finish(game)
    assert (club.balance(ann), club.balance(HOUSE)) == (120, 0)


def test_a_deposit_is_reversed_once(club):
    ann = club.player()
    mistake = club.do(deposit, Transfer(ann.id, 10), club.banker, club.now).number
    undo = partial(club.do, reverse, mistake, "<b>Wrong</b>\nplayer", club.banker, club.now)
    assert refusals(at_once(undo, undo, undo)) == [AlreadyReversed] * 2
    assert club.balance(ann) == 100
    assert club.read(read_line, mistake).reversed_by == mistake + 1
    assert club.read(read_line, mistake + 1).entry.note == "<b>Wrong</b> player"


def test_a_reversal_needs_the_banker_a_reason_and_a_transfer(club):
    ann, banker = club.player(), club.banker
    club.enter(club.table(), ann)
    (fee,) = entries_of(club.store, "fee")
    cashed = club.do(withdraw, Transfer(ann.id, 40), banker, club.now).number
    for number, reason, actor, refusal in (
        (cashed, "Typo", club.person("Cas", Role.CASHIER), NotAllowed),
        *[(cashed, reason, banker, BadText) for reason in (" ", "x" * 301, "a\0b")],
        (fee["number"], "Typo", banker, NotReversible),
    ):
        with pytest.raises(refusal):
            club.do(reverse, number, reason, actor, club.now)
    reversal = club.do(reverse, cashed, "Typo", banker, club.now)
    with pytest.raises(NotReversible):
        club.do(reverse, reversal.number, "Typo", banker, club.now)
    assert club.balance(ann) == 90


def test_a_buy_in_whose_chips_were_lost_cannot_be_reversed(club):
    ann = club.player(chips=0)
    bought = club.do(deposit, Transfer(ann.id, 25), club.banker, club.now)
    club.play(club.table(ALWAYS_LOSES), ann, fee=10)
    with pytest.raises(NotEnoughChips, match="Ann has 15 chips, 10 short"):
        club.do(reverse, bought.number, "Card bounced", club.banker, club.now)


def test_welcome_chips_are_given_only_when_chips_are_for_play(club):
    club.do(change_settings, welcome_chips=200)
    assert club.balance(club.do(join, "Ann", None, club.now)) == 0
    club.do(change_settings, chips=Chips.PLAY)
    bob = club.do(join, "Bob", None, club.now)
    assert club.balance(bob) == 200
    top_up = club.do(deposit, Transfer(bob.id, 5, Method.CASH), club.banker, club.now)
    assert top_up.data["method"] == "free"
