"""Sheets as the solver holds them: the open points are the bits of one whole number."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bank.rules import HouseRules, Point
from bank.rules.point import POINTS

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
# Sheets times totals is at most 128 times 416, and these tables are the solver's largest.
Positions = NDArray[np.uint16]

BIT = {point: 1 << place for place, point in enumerate(POINTS)}
ALL_OPEN = sum(BIT.values())
NONE_OPEN = 0
SHEETS = ALL_OPEN + 1


def bits_of(points: Iterable[Point]) -> int:
    return sum(BIT[point] for point in points)


def declarable(sheet: int, rules: HouseRules) -> tuple[Point, ...]:
    points = tuple(point for point in POINTS if sheet & BIT[point])
    return points[:1] if rules.fixed_order else points


def unfinished_sheets(rules: HouseRules) -> list[int]:
    """The sheets that can occur, each before any that it leads to."""
    if rules.fixed_order:
        return [bits_of(POINTS[played:]) for played in range(len(POINTS))]
    return list(range(ALL_OPEN, NONE_OPEN, -1))


def count_of_totals(rules: HouseRules) -> int:
    """How many totals there are from 0 to the highest."""
    return rules.highest_total + 1


@lru_cache(maxsize=32)
def scores(rules: HouseRules) -> dict[Point, Indices]:
    """What each point scores for each count that it can reach."""
    return {
        point: np.arange(2 if point is Point.H else rules.most_in_a_frame + 1)
        * rules.score(point, 1)
        for point in POINTS
    }
