"""The bank's own sheet, and how each of a player's totals fares against it."""

from functools import lru_cache, partial

import numpy as np

from bank.odds.kinds import BeatTheBank
from bank.odds.solver.declarations import declarations
from bank.odds.solver.hooligan_chances import Aim, shapes
from bank.odds.solver.sheets import Floats, Indices, declarable
from bank.odds.solver.spread import spread
from bank.odds.solver.throws import throws_for
from bank.rules import HouseRules, Point
from bank.rules.dice import FACES


@lru_cache(maxsize=32)
def bank_totals(rules: HouseRules) -> tuple[float, ...]:
    """The chance of each total for the bank, from 0."""
    return tuple(spread(partial(_bank_frame, rules), rules).ravel().tolist())


def against_the_bank(terms: BeatTheBank, rules: HouseRules) -> tuple[Floats, Floats, Floats]:
    """The chances of falling short, of a tie and of beating it, by the player's total."""
    bank = np.array(bank_totals(rules))
    # The bank's total that would tie, in a row with an impossible total added at each end.
    padded = np.concatenate(([0], bank, [0]))
    level = np.clip(np.arange(len(bank)) - terms.head_start + 1, 0, len(padded) - 1)
    under = np.concatenate(([0], padded.cumsum()))[level]
    over = np.concatenate((padded[::-1].cumsum()[::-1], [0]))[level + 1]
    return over, padded[level], under


def _bank_frame(rules: HouseRules, sheet: int, _totals: Indices) -> dict[Point, Floats]:
    points = declarable(sheet, rules)
    showing, chances = throws_for(points, rules.straights)
    hooligan = shapes(rules.straights).declared
    is_straight = hooligan[0, Aim.BANK][:, 1]
    liking = [
        np.where(is_straight[seen], np.inf, 0)
        if point is Point.H
        else seen * len(FACES) + int(point)
        for point, seen in zip(points, showing, strict=True)
    ]
    chosen = np.argmax(liking, axis=0)
    endings = {}
    for place, point in enumerate(points):
        ends = hooligan[2, Aim.BANK] if point is Point.H else declarations(rules).number
        endings[point] = ((chances * (chosen == place)) @ ends[showing[place]])[:, None]
    return endings
