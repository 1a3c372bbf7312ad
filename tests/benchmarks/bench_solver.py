"""Solving a table for its best return, against a plain induction of one sheet at a time."""

import subprocess
import sys

from bank.odds import PayTable
from bank.odds.solver import bank_totals
from bank.odds.solver.induction import solve
from bank.odds.solver.solutions import prizes_for
from tests.benchmarks.measuring import Row, timed
from tests.odds.solver.reference import pays_against, reference_for_table, reference_return
from tests.odds.solver.tables import listed

TABLES = ("saturday", "steep-with-bonuses", "consolation", "bank-head-start-5")
ROUNDS = 25
TIMES_FASTER = 8
# Against the bank nearly every total pays differently, so fewer positions can be merged.
TIMES_FASTER_AGAINST_THE_BANK = 6
MOST_MEGABYTES = 100

# Enough different odds to fill every cache, in a process that does nothing else.
PRICE_MANY = """
from fractions import Fraction
import psutil
from bank.odds import Band, Odds, PayTable
from bank.odds.solver import price
from bank.rules import HouseRules
most = 0
for points in range(61, 101):
    table = PayTable((Band(300 + points, None, Fraction(9)),), Fraction(1, 4), Fraction(1, 3))
    price(Odds("Large", table, HouseRules(points)))
    most = max(most, psutil.Process().memory_info().rss)
print(most / 1e6)
"""


def _solver(odds):
    """Past the cache of answers. As in the reference, tables that odds do not change are kept."""
    return solve(prizes_for(odds.terms, odds.rules, odds.min_fee), odds.rules).at_the_start


def _reference(odds):
    if isinstance(odds.terms, PayTable):
        return reference_for_table(odds.terms, odds.rules)
    return reference_return(pays_against(odds.terms, bank_totals(odds.rules)), odds.rules)


def rows():
    for name in TABLES:
        odds = listed(name)
        ours, plain = [], []
        for _ in range(ROUNDS):
            taken, answer = timed(_solver, odds)
            plain_taken, expected = timed(_reference, odds)
            assert abs(answer - expected) < 1e-9
            ours.append(taken)
            plain.append(plain_taken)
        times = TIMES_FASTER_AGAINST_THE_BANK if odds.terms.needs_bank_sheet else TIMES_FASTER
        yield Row(f"{name}, best of {ROUNDS}", min(ours), min(plain), "ms", 1 / times)
    megabytes = float(subprocess.check_output([sys.executable, "-c", PRICE_MANY]))
    yield Row("memory with caches full, against the limit", megabytes, MOST_MEGABYTES, "MB", 1)
