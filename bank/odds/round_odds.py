"""The odds that a banker would chalk up, as a ladder to step along."""

from bisect import bisect_left
from fractions import Fraction

_WINNINGS = """
    0 1/20 1/10 1/5 1/4 1/3 2/5 1/2 3/5 2/3 4/5 1 6/5 7/5 3/2 7/4 2 5/2 3 7/2 4 9/2 5 6 7 8 9
    10 12 14 15 16 18 20 25 30 35 40 50 60 75 100 125 150 200 250 300 400 500 750
    1000 1500 2000 2500 5000 7500 10000 15000 20000 25000 50000
"""
# What comes back for each chip of fee, lowest first.
LADDER = tuple(1 + Fraction(winnings) for winnings in _WINNINGS.split())
_HEIGHTS = tuple(map(float, LADDER))


def nearest_rung(returns: float) -> int:
    above = min(max(bisect_left(_HEIGHTS, returns), 1), len(LADDER) - 1)
    is_nearer_above = returns * returns > _HEIGHTS[above - 1] * _HEIGHTS[above]
    return above if is_nearer_above else above - 1
