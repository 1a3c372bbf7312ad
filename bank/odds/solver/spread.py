"""How finished sheets are spread, found by following a way of playing from the empty sheet."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from bank.odds.solver.sheets import (
    ALL_OPEN,
    BIT,
    NONE_OPEN,
    Floats,
    Indices,
    count_of_totals,
    scores,
    unfinished_sheets,
)
from bank.rules import HouseRules, Point
from bank.rules.dice import DICE_IN_HAND, FACES

Way = Callable[[int, Indices], dict[Point, Floats]]
"""For a sheet and some totals: the chance that the frame ends on each point, by count and total."""


def spread(way: Way, rules: HouseRules, *, hooligans: bool = False, fives: bool = False) -> Floats:
    """The chance of each full sheet, by whether H was made, by its fives and by its total.

    Each of the first two axes has a length of one unless it is asked for.
    """
    width = count_of_totals(rules)
    shape = (2 if hooligans else 1, len(FACES) + 1 if fives else 1, width)
    size = shape[0] * shape[1] * width
    steps = {point: score[:, None].copy() for point, score in scores(rules).items()}
    for point, step in steps.items():
        if point is Point.H:
            step[1] += hooligans * shape[1] * width
        else:
            step[DICE_IN_HAND:] += fives * width

    chances: dict[int, Floats] = defaultdict(lambda: np.zeros(size))
    chances[ALL_OPEN][0] = 1
    for sheet in unfinished_sheets(rules):
        here = chances.pop(sheet)
        cells = (here > 0).nonzero()[0]
        reaching = here[cells]
        for point, endings in way(sheet, cells % width).items():
            chances[sheet ^ BIT[point]] += np.bincount(
                (cells + steps[point]).ravel(), (endings * reaching).ravel(), size
            )
    return chances[NONE_OPEN].reshape(shape)
