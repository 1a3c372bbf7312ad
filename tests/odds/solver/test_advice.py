import random
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import fmean, stdev

import pytest
from pytest import approx

from bank.odds import Band, Odds, PayTable, Pot
from bank.odds.solver import advise, bank_totals, best_move, price, slips
from bank.refusals import IllegalMove
from bank.rules import (
    Declare,
    Dice,
    Frame,
    FrameResult,
    HouseRules,
    Keep,
    Pass,
    Play,
    Point,
    Sheet,
    Throw,
    play_bank,
)
from bank.rules.dice import OTHER_STRAIGHTS
from tests.odds.solver.reference import falls
from tests.odds.solver.tables import SWITCHES, listed, play_sheet, seeded_roll

POT = Odds("Pot", Pot((100,)))
AWKWARD = PayTable(
    (Band(0, 35, Fraction(3)), Band(50, 50, Fraction(9)), Band(80, None, Fraction(5, 2))),
    hooligan_bonus=Fraction(1, 4),
    five_bonus=Fraction(1, 2),
)


def within_sampling_error(samples, expected):
    return abs(fmean(samples) - expected) < 4 * stdev(samples) / len(samples) ** 0.5


@pytest.mark.parametrize("name", ["saturday", "consolation"])
def test_best_moves_in_the_real_engine_earn_the_computed_return(name):
    odds, roll = listed(name), seeded_roll(name)
    sheets = [play_sheet(odds.rules, partial(best_move, odds), roll) for _ in range(3000)]
    best = price(odds).best
    assert within_sampling_error(
        [float(odds.terms.returns_for(s, 1)) for s in sheets], best.returns
    )
    assert within_sampling_error([sheet.total for sheet in sheets], best.mean_total)


LOCAL = [
    HouseRules(extra_straights=["1-3-4-5-6"]),
    HouseRules(40, extra_straights=OTHER_STRAIGHTS, fresh_dice_at_once=True),
    HouseRules(60, holding=False, extra_straights=["1-2-4-5-6", "1-2-3-4-6"]),
]


@pytest.mark.parametrize(
    "rules", [HouseRules(60, fresh_dice=False), HouseRules(fixed_order=True), *LOCAL[1:]]
)
def test_the_banks_totals_are_those_of_the_real_engine(rules):
    roll = seeded_roll(1)
    totals = [play_bank(rules, roll).sheet.total for _ in range(1500)]
    assert within_sampling_error(totals, sum(t * p for t, p in enumerate(bank_totals(rules))))


def value_of(odds, play):
    if play.frame is None:
        return float(odds.terms.returns_for(play.sheet, 1))
    return advise(odds, play.frame)[0].value


def value_by_the_engine(odds, play, move):
    throws = falls(play.frame.dice_to_throw) if isinstance(move, Throw | Pass) else {(): 1}
    return sum(
        chance * value_of(odds, play.move(move, lambda *_, dice=dice: Dice(dice)))
        for dice, chance in throws.items()
    )


@pytest.mark.parametrize("rules", [HouseRules(13, *switches) for switches in SWITCHES] + LOCAL)
def test_each_move_is_worth_what_the_engine_says_it_leads_to(rules):
    odds = Odds("Awkward", AWKWARD, rules)
    source, roll = random.Random(str(rules)), seeded_roll(str(rules))
    play = Play.start(odds.rules)
    assert value_of(odds, play) == approx(price(odds).best_return)
    while play.frame is not None:
        advice = advise(odds, play.frame)
        assert sorted(str(move) for move, _ in advice) == sorted(map(str, play.legal_moves))
        assert advice[0].move == best_move(odds, play.frame)
        for place, (move, value) in enumerate(advice):
            assert value == approx(value_by_the_engine(odds, play, move), abs=1e-10, rel=0)
            assert value <= advice[max(place - 1, 0)].value + 1e-10
        play = play.move(source.choice(play.legal_moves), roll)


def last_frame_for_hooligan(odds):
    sheet = Sheet(odds.rules)
    for number, count in zip("123456", (1, 1, 1, 1, 1, 0), strict=True):
        sheet = sheet.add(FrameResult(Point(number), count))
    return Frame.start(sheet).throw(Dice.of(2, 3, 4, 5, 5)).declare(Point.H)


def test_best_play_holds_dice_so_as_to_miss():
    whole_run = Keep((2, 3, 4, 5))
    assert best_move(POT, last_frame_for_hooligan(POT)) == whole_run
    odds = listed("consolation")
    assert advise(odds, last_frame_for_hooligan(odds))[-1].move == whole_run


def test_with_no_prize_in_reach_the_hint_is_score_plays():
    hopeless = Odds("Hopeless", PayTable((Band(999, None, Fraction(2)),)))

    def choose(frame):
        assert best_move(hopeless, frame) == best_move(POT, frame)
        return best_move(hopeless, frame)

    for seed in range(20):
        play_sheet(hopeless.rules, choose, seeded_roll(seed))


def test_a_pot_is_advised_in_points():
    opening = Play.start(POT.rules).frame
    assert advise(POT, opening) == [(Throw(), approx(67.2496724650))]


def test_slips_name_the_choices_that_cost_something():
    odds = listed("saturday")

    def sixes(frame, throw, count):
        return Dice((6,) * count)

    opening = Play.start(odds.rules).move(Throw(), sixes).frame
    values = dict(advise(odds, opening))
    one, six = Declare(Point.ONE), Declare(Point.SIX)
    assert slips(odds, [Throw(), six, Throw()], sixes) == []
    assert slips(odds, [Throw(), one, Throw()], sixes) == [
        (1, opening, one, six, approx(values[six] - values[one]))
    ]
    with pytest.raises(IllegalMove):
        slips(odds, [six], sixes)


def test_a_finished_frame_has_no_best_move():
    frame = Play.start(POT.rules).frame.throw(Dice.of(1, 2, 3, 4, 5)).declare(Point.H)
    assert advise(POT, frame) == []
    with pytest.raises(IllegalMove):
        best_move(POT, frame)


def test_a_frame_under_other_rules_is_refused():
    with pytest.raises(ValueError, match="house rules"):
        advise(replace(POT, rules=HouseRules(25)), Play.start(POT.rules).frame)
