"""The ways that five dice can fall, with those merged that make no difference to the player."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from bank.odds.solver.hooligan_chances import shapes
from bank.odds.solver.sheets import Floats, Indices
from bank.rules import Point
from bank.rules.dice import DICE_IN_HAND, FACES, Straights

_FALLS = tuple(combinations_with_replacement(FACES, DICE_IN_HAND))
_ORDERS = [
    factorial(DICE_IN_HAND) / prod(map(factorial, Counter(dice).values())) for dice in _FALLS
]
_CHANCES = np.array(_ORDERS) / 6**DICE_IN_HAND


class Throws(NamedTuple):
    """The kinds of throw that some points can tell apart, in sorted order."""

    showing: Indices
    """By point and kind: how many dice show a number, or for H their shape."""
    chances: Floats


def showing(point: Point, dice: tuple[int, ...], straights: Straights) -> int:
    return shapes(straights).of[frozenset(dice)] if point is Point.H else dice.count(int(point))


@cache
def throws_for(points: tuple[Point, ...], straights: Straights) -> Throws:
    seen = np.array([_showing_in_every_fall(point, straights) for point in points])
    kinds = kinds_of(seen)
    examples = np.unique(kinds, return_index=True)[1]
    return Throws(seen[:, examples], np.bincount(kinds, _CHANCES).astype(np.float64))


def kinds_of(seen: Indices) -> Indices:
    """Number throws (columns) in sorted order, alike if they show the same for each point."""
    codes = np.ravel_multi_index(tuple(seen), tuple(seen.max(axis=1) + 1))
    return np.unique(codes, return_inverse=True)[1]


@cache
def _showing_in_every_fall(point: Point, straights: Straights) -> Indices:
    return np.array([showing(point, dice, straights) for dice in _FALLS])
