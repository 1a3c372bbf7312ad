import random
from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import prod

import pytest

from bank.odds import Pot, read_odds
from bank.odds.solver import best_move, winning_chances
from bank.rules import Dice, Frame, FrameResult, Play, Point, Sheet
from tests.support.club import POT

ODDS = read_odds(POT)


@dataclass(frozen=True)
class LowestWins(Pot):
    def merit(self, total):
        return -total


def sheet(counts):
    """A count for each point, or a dash where it is open."""
    frames = [FrameResult(p, int(n)) for p, n in zip(Point, counts, strict=True) if n != "-"]
    return Sheet(ODDS.rules, tuple(frames))


def played_out(start, dice):
    def roll(_frame, _throw, count):
        return Dice(dice.choices(range(1, 7), k=count))

    play = Play(start, Frame.start(start))
    while play.frame:
        play = play.move(best_move(ODDS, play.frame), roll)
    return play.sheet.total


def test_the_chances_agree_with_sheets_played_out_on_the_engine():
    sheets, dice, games = (
        [sheet("2222-2-"), sheet("-22-121"), sheet("33333-0")],
        random.Random(1),
        800,
    )
    totals = [Counter(played_out(each, dice) for _ in range(games)) for each in sheets]
    expected = [0, 0, 0]
    for ending in product(*totals):
        chance = prod(seen[total] / games for seen, total in zip(totals, ending, strict=True))
        for player, total in enumerate(ending):
            expected[player] += chance * (total == max(ending)) / ending.count(total)
    assert min(expected) > 0.1
    assert winning_chances(ODDS.terms, sheets) == pytest.approx(expected, abs=0.035)


def test_those_who_tie_share_the_win():
    sheets = [sheet("2222220"), sheet("0322220"), sheet("1111110"), sheet("4122220")]
    assert winning_chances(ODDS.terms, sheets) == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3])


@pytest.mark.parametrize("counts", ["-------", "-222220", "2222220"])
def test_a_hundred_equal_sheets_have_equal_chances(counts):
    assert winning_chances(ODDS.terms, [sheet(counts)] * 100) == pytest.approx([0.01] * 100)


def test_the_terms_say_what_winning_is():
    lowest = LowestWins((100,))
    assert winning_chances(lowest, [sheet("1111110"), sheet("2222220")]) == pytest.approx([1, 0])
    # Someone who wants a low total nearly always misses H.
    assert winning_chances(lowest, [sheet("111111-"), sheet("2111110")])[0] > 0.95
