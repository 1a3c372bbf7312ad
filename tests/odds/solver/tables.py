"""Odds and dice for the solver's tests."""

import random
from fractions import Fraction
from itertools import pairwise, product
from pathlib import Path

from hypothesis import strategies as st

from bank.odds import Band, BeatTheBank, PayTable, read_odds
from bank.odds.kinds.beat_the_bank import Ties
from bank.rules import Dice, HouseRules, Play
from bank.rules.dice import OTHER_STRAIGHTS

CASES = Path(__file__).parents[2] / "cases"
SWITCHES = list(product((True, False), repeat=3))

returns = st.fractions(0, 60, max_denominator=8)
bonuses = st.just(Fraction(0)) | st.fractions(0, 3, max_denominator=20)
bank_terms = st.builds(
    BeatTheBank,
    returns.map(lambda won: won + 1),
    st.integers(-30, 60),
    st.sampled_from(Ties),
    bonuses,
    bonuses,
)


@st.composite
def pay_tables(draw):
    edges = draw(st.sets(st.integers(0, 130) | st.integers(0, 450), min_size=2, max_size=9))
    bands = [
        Band(low, draw(st.sampled_from([above - 1, low])), draw(returns))
        for low, above in pairwise(sorted(edges))
    ]
    if draw(st.booleans()):
        bands.append(Band(max(edges), None, draw(returns)))
    return PayTable(tuple(bands), draw(bonuses), draw(bonuses))


def house_rules(switches):
    extra = st.lists(st.sampled_from(OTHER_STRAIGHTS))
    first = map(st.just, switches)
    return st.builds(HouseRules, st.integers(1, 100), *first, st.booleans(), st.booleans(), extra)


def listed(name):
    return read_odds((CASES / "odds" / f"{name}.toml").read_bytes())


def seeded_roll(seed):
    source = random.Random(seed)
    return lambda frame, throw, count: Dice(source.choices(range(1, 7), k=count))


def play_sheet(rules, choose, roll):
    play = Play.start(rules)
    while play.frame is not None:
        play = play.move(choose(play.frame), roll)
    return play.sheet
