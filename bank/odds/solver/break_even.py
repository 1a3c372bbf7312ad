"""How large a jackpot must grow before a game favours the player."""

from bisect import bisect_left
from math import ceil

import numpy as np

from bank.odds.limits import MAX_CHIPS
from bank.odds.model import Odds
from bank.odds.solver.induction import Prizes, solve
from bank.odds.solver.solutions import prizes_for

# Less a rounding error, since a sure prize of just the fee does break even.
_THE_FEE = 1 - 1e-13


def break_even_jackpot(odds: Odds) -> int | None:
    """The smallest whole prize at which best play, at the smallest fee, gets that fee back."""
    jackpot, fee = odds.terms.jackpot, odds.min_fee
    if jackpot is None:
        return None
    prizes = prizes_for(odds.terms, odds.rules, fee)
    wins = np.zeros_like(prizes.by_total)
    wins[jackpot.span] = 1

    def gain(prize: int) -> float:
        by_total = np.maximum(prizes.by_total + wins * (prize - jackpot.start) / fee, 0)
        return solve(prizes._replace(by_total=by_total), odds.rules).at_the_start - _THE_FEE

    if gain(0) >= 0:
        return 0
    # A player who thought of nothing else would be repaid by a prize of fee / chance.
    chance = solve(Prizes(wins), odds.rules).at_the_start
    if chance * MAX_CHIPS < fee:
        return None
    return bisect_left(range(ceil(fee / chance) + 1), True, key=lambda prize: gain(prize) >= 0)
