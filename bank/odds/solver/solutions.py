"""The solved game for some terms, kept for the next time that it is asked for."""

from functools import lru_cache

import numpy as np

from bank.odds.kinds import BeatTheBank
from bank.odds.kinds.terms import Terms
from bank.odds.solver.bank_sheet import against_the_bank
from bank.odds.solver.induction import Prizes, Solution, solve
from bank.odds.solver.sheets import count_of_totals
from bank.rules import HouseRules


@lru_cache(maxsize=16)
def best_play(terms: Terms, rules: HouseRules) -> Solution:
    return solve(prizes_for(terms, rules), rules)


@lru_cache(maxsize=8)
def score_play(rules: HouseRules) -> Solution:
    return solve(Prizes(np.arange(count_of_totals(rules), dtype=np.float64)), rules)


def prizes_for(terms: Terms, rules: HouseRules) -> Prizes:
    if isinstance(terms, BeatTheBank):
        _, push, win = against_the_bank(terms, rules)
        return Prizes(push + win * float(terms.returns))
    by_total = np.zeros(count_of_totals(rules))
    for band in terms.bands:
        by_total[band.low : None if band.high is None else band.high + 1] = float(band.returns)
    return Prizes(by_total, float(terms.hooligan_bonus), float(terms.five_bonus))
