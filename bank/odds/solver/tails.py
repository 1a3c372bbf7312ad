"""Limits on a sheet's total that hold for every way of playing that cannot see the dice ahead."""

from functools import lru_cache
from math import log

import numpy as np

from bank.odds.solver.induction import Prizes, solve
from bank.odds.solver.sheets import count_of_totals
from bank.odds.solver.solutions import low_play, score_play
from bank.rules import HouseRules


@lru_cache(maxsize=1024)
def most_growth(rules: HouseRules, slope: float) -> float:
    """The logarithm of the highest average of exp(slope * total). It is solved for itself, since
    a player who chases a rare total has a heavier tail than score play has."""
    by_total = np.exp(slope * np.arange(count_of_totals(rules)))
    return log(solve(Prizes(by_total), rules).at_the_start)


@lru_cache(maxsize=256)
def best_average_total(rules: HouseRules, lowest_wins: bool) -> float:
    if lowest_wins:
        return rules.highest_total - low_play(rules).at_the_start
    return score_play(rules).at_the_start
