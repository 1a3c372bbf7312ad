import json
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bank.odds import Band, BeatTheBank, Odds, PayTable, Pot, Stake
from bank.odds.kinds.beat_the_bank import Ties
from bank.refusals import FeeOutOfRange
from bank.rules import FrameResult, HouseRules, Point, Sheet

POTS = json.loads((Path(__file__).parents[1] / "cases/pots.json").read_text())["cases"]
USUAL = HouseRules()
quick = settings(derandomize=True, deadline=None, database=None)


def sheet(counts, rules=USUAL):
    filled = Sheet(rules)
    for point, count in zip("123456H", counts, strict=True):
        filled = filled.add(FrameResult(Point(point), count))
    return filled


def scoring(total):
    sixes, ones = divmod(total, 6)
    return sheet([ones, 0, 0, 0, 0, sixes, 0])


@pytest.mark.parametrize("case", POTS)
def test_pot_cases(case):
    pot = Pot(tuple(case["split"]), Fraction(case["rake_percent"], 100), case["rake_cap"])
    stakes = [Stake(case["fee"], scoring(total)) for total in case["totals"]]
    assert Odds("Pot", pot).payouts(stakes) == case["payouts"]


@quick
@given(
    totals=st.lists(st.integers(60, 64), min_size=2, max_size=9),
    fee=st.integers(1, 10**9),
    split=st.sampled_from([(100,), (70, 30), (34, 33, 33), (60, 20, 10, 7, 3)]),
    rake=st.integers(0, 99),
    cap=st.none() | st.integers(0, 50),
)
def test_payouts_and_rake_make_up_the_pot(totals, fee, split, rake, cap):
    odds = Odds("Pot", Pot(split, Fraction(rake, 100), cap))
    payouts = odds.payouts([Stake(fee, scoring(total)) for total in totals])
    pot = fee * len(totals)
    assert sum(payouts) + min(pot * rake // 100, pot if cap is None else cap) == pot
    for total, payout in zip(totals, payouts, strict=True):
        assert payout == 0 or sum(other > total for other in totals) < len(split)


def test_winnings_are_summed_before_they_are_rounded():
    table = PayTable((Band(30, 39, Fraction(5, 2)),), Fraction(1, 4), Fraction(1, 8))
    in_band, outside = sheet([5, 5, 0, 0, 0, 0, 1]), sheet([0, 0, 0, 0, 0, 0, 1])
    stakes = [Stake(3, in_band), Stake(7, outside), Stake(7, scoring(4))]
    assert Odds("Table", table).payouts(stakes) == [9, 1, 0]


@pytest.mark.parametrize(("ties", "tie"), [(Ties.PUSH, 5), (Ties.LOSE, 0), (Ties.WIN, 12)])
def test_beating_the_bank(ties, tie):
    odds = Odds("Bank", BeatTheBank(Fraction(5, 2), 5, ties))
    stakes = [Stake(5, scoring(total)) for total in (64, 65, 66)]
    assert odds.payouts(stakes, scoring(60)) == [0, tie, 12]
    with pytest.raises(ValueError, match="bank's sheet"):
        odds.payouts(stakes)


@pytest.fixture(scope="module")
def every_sheet():
    """Without fresh dice there are few enough to list: one sheet for each distinct outcome."""
    rules = HouseRules(fresh_dice=False, hooligan_points=25)
    distinct = {
        (sum(n * count for n, count in enumerate(counts, 1)), counts.count(5)): counts
        for counts in product(range(6), repeat=6)
    }
    return [sheet([*counts, made], rules) for counts in distinct.values() for made in (0, 1)]


@settings(quick, max_examples=40)
@given(low=st.integers(0, 135), width=st.integers(0, 9), bonus=st.integers(0, 30))
def test_worst_case_matches_brute_force(every_sheet, low, width, bonus):
    table = PayTable((Band(low, low + width, Fraction(9)),), Fraction(bonus, 10), Fraction(1, 2))
    odds = Odds("Table", table, every_sheet[0].rules)
    most = max(odds.payouts([Stake(997, filled) for filled in every_sheet]))
    assert odds.largest_payout(997) == most


@pytest.mark.parametrize(
    ("terms", "worst"),
    [
        (PayTable((Band(335, 335, Fraction(9)),), Fraction(1), Fraction(1)), 16),
        (PayTable((Band(80, 89, Fraction(2)), Band(336, None, Fraction(99)))), 2),
        (PayTable((Band(0, 4, Fraction(50)),), Fraction(1), Fraction(1)), 50),
        (BeatTheBank(Fraction(3), 332), 3),
        (BeatTheBank(Fraction(3), 333, Ties.PUSH), 1),
        (BeatTheBank(Fraction(3), 333), 0),
    ],
)
def test_worst_case_counts_only_what_can_happen(terms, worst):
    assert Odds("Table", terms).worst_case == worst


@quick
@given(returns=st.fractions(0, 30, max_denominator=9), chips=st.integers(0, 500))
def test_largest_fee_covered(returns, chips):
    odds = Odds("Table", PayTable((Band(80, None, returns),)), min_fee=5, max_fee=60)
    covered = [fee for fee in range(5, 61) if fee * returns // 1 - fee <= chips]
    assert odds.largest_fee_covered(chips) == max(covered, default=0)
    assert odds.reserve(7) == max(0, 7 * returns // 1 - 7)


def test_a_pot_needs_no_reserve():
    odds = Odds("Pot", Pot((100,)))
    assert (odds.reserve(500), odds.largest_fee_covered(0)) == (0, 1000)


@pytest.mark.parametrize("fee", [4, 101, 5.5])
def test_a_fee_must_be_in_range(fee):
    odds = Odds("Pot", Pot((100,)), min_fee=5, max_fee=100)
    odds.require_fee(5)
    odds.require_fee(100)
    with pytest.raises(FeeOutOfRange, match="5 to 100") as refusal:
        odds.require_fee(fee)
    assert refusal.value.field == "fee"
