from functools import partial

import pytest

from bank.cashier.reversals import correct_amount
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Transfer, deposit, withdraw
from bank.refusals import AlreadyReversed, LimitReached
from tests.games.company import assert_sound
from tests.support.races import at_once, refusals


def correcting(club, entry, amount):
    return partial(club.do, correct_amount, entry.number, amount, "A slip", club.banker, club.now)


@pytest.mark.parametrize(
    ("move", "right", "left"),
    [(deposit, 9, 109), (deposit, 900, 1000), (withdraw, 9, 91), (withdraw, 100, 0)],
)
def test_two_corrections_at_once_put_an_amount_right_once(club, move, right, left):
    ann = club.player()
    typo = club.do(move, Transfer(ann.id, 90), club.banker, club.now)
    outcomes = at_once(correcting(club, typo, right), correcting(club, typo, right))
    assert len(refusals(outcomes)) == 1 and club.balance(ann) == left
    with pytest.raises(AlreadyReversed):
        correcting(club, typo, 1)()
    assert_sound(club, 0)


def test_only_what_a_correction_adds_counts_against_the_buy_in_cap(club):
    club.do(revise_settings, {"buy_in_cap": 100}, club.banker, club.now)
    ann = club.player(chips=0)
    typo = club.do(deposit, Transfer(ann.id, 90), club.banker, club.now)
    with pytest.raises(LimitReached):
        correcting(club, typo, 101)()
    correcting(club, typo, 100)()
    assert club.balance(ann) == 100
