"""The ways that dice can fall, with those merged that make no difference to the player."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from bank.odds.solver.sheets import Floats, Indices
from bank.rules import Point
from bank.rules.bank_play import IN_EVERY_STRAIGHT
from bank.rules.dice import DICE_IN_HAND, FACES
from bank.rules.point import POINTS

# Towards a straight, all that matters in a throw is how many of 2 to 5 show, and whether a 1 or
# a 6 does. Here is one set of faces for each such shape.
SHAPES = tuple(
    frozenset((*sorted(IN_EVERY_STRAIGHT)[:middles], *end))
    for middles in range(len(IN_EVERY_STRAIGHT) + 1)
    for end in ((), (1,))
)[1:]


class Throws(NamedTuple):
    """The kinds of throw of five dice that some points can tell apart, in sorted order."""

    showing: Indices
    """By point and kind: how many dice show a number, or for H the place in SHAPES."""
    chances: Floats


@cache
def falls(dice: int) -> tuple[tuple[tuple[int, ...], float], ...]:
    """Each way that this many dice can fall, their order aside, and its chance."""
    return tuple(
        (faces, factorial(dice) / prod(map(factorial, Counter(faces).values())) / 6**dice)
        for faces in combinations_with_replacement(FACES, dice)
    )


def showing(point: Point, dice: tuple[int, ...]) -> int:
    if point is not Point.H:
        return dice.count(int(point))
    middles = len(IN_EVERY_STRAIGHT.intersection(dice))
    return 2 * middles + (not IN_EVERY_STRAIGHT.issuperset(dice)) - 1


@cache
def throws_for(points: tuple[Point, ...]) -> Throws:
    every = _every_throw()
    seen = every.showing[[POINTS.index(point) for point in points]]
    kinds = kinds_of(seen)
    examples = np.unique(kinds, return_index=True)[1]
    return Throws(seen[:, examples], np.bincount(kinds, every.chances).astype(np.float64))


def kinds_of(seen: Indices) -> Indices:
    """Number throws (columns) in sorted order, alike if they show the same for each point."""
    codes = np.ravel_multi_index(tuple(seen), (len(SHAPES),) * len(seen))
    return np.unique(codes, return_inverse=True)[1]


@cache
def _every_throw() -> Throws:
    throws = falls(DICE_IN_HAND)
    return Throws(
        np.array([[showing(point, dice) for dice, _ in throws] for point in POINTS]),
        np.array([chance for _, chance in throws]),
    )
