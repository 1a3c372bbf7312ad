"""The value of every position under best play, found by working back from the full sheet."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bank.odds.solver.hooligan_chances import Aim, declared_hooligan
from bank.odds.solver.layout import Batch, lay_out
from bank.odds.solver.number_chances import declared_number
from bank.odds.solver.sheets import Floats, Indices
from bank.odds.solver.throws import throws_for
from bank.rules import HouseRules, Point
from bank.rules.dice import DICE_IN_HAND

# Tables whose last change of odds is at about the same total share a layout.
_CEILING_STEP = 16


class Prizes(NamedTuple):
    """What a player is after: a payout for each total, and bonuses on the way."""

    by_total: Floats
    hooligan_bonus: float = 0.0
    five_bonus: float = 0.0


class Solution(NamedTuple):
    """Values are by sheet and total, and leave out bonuses already earned."""

    rules: HouseRules
    prizes: Prizes
    ceiling: int
    """From this total upwards, the total no longer matters."""
    before_frame: Floats
    after_pass: Floats


def solve(prizes: Prizes, rules: HouseRules) -> Solution:
    ceiling = _ceiling(prizes.by_total)
    layout = lay_out(rules, ceiling)
    values, after_pass = np.zeros((2, layout.size))
    values[: ceiling + 1] = prizes.by_total[: ceiling + 1]
    for batch in layout.batches:
        outcomes = _outcomes(batch, values, prizes)
        chances = throws_for(batch.points).chances
        options = _options(outcomes, 2, rules)
        if rules.passing:
            passed = chances @ _best_by_throw(_options(outcomes, 1, rules), batch.points)
            after_pass[batch.positions] = passed
            # A pass is open on any throw, so it can be folded into any one point's values.
            np.maximum(options[0], passed, out=options[0])
        values[batch.positions] = chances @ _best_by_throw(options, batch.points)
    position = layout.position
    return Solution(rules, prizes, ceiling, values.take(position), after_pass.take(position))


def _ceiling(by_total: Floats) -> int:
    changes = np.flatnonzero(by_total != by_total[-1])
    last_change = int(changes[-1]) if len(changes) else 0
    return min((last_change // _CEILING_STEP + 1) * _CEILING_STEP, len(by_total) - 1)


def _outcomes(batch: Batch, values: Floats, prizes: Prizes) -> tuple[Floats, Floats]:
    """The value of each way that the frame can end, for the numbers and for H."""
    numbers, hooligan = values.take(batch.after_numbers), values.take(batch.after_hooligan)
    if prizes.five_bonus:
        numbers[:, DICE_IN_HAND:] += prizes.five_bonus
    if prizes.hooligan_bonus:
        hooligan[1:] += prizes.hooligan_bonus
    return numbers, hooligan


def _options(outcomes: tuple[Floats, Floats], throws_left: int, rules: HouseRules) -> list[Floats]:
    """The value of declaring each point, by what is showing and by position."""
    numbers, hooligan = outcomes
    options = list(declared_number(throws_left, rules.fresh_dice) @ numbers)
    if len(hooligan):
        making = declared_hooligan(throws_left, Aim.MAKE) @ hooligan
        missing = declared_hooligan(throws_left, Aim.MISS) @ hooligan
        options.append(np.maximum(making, missing, out=making))
    return options


def _best_by_throw(options: list[Floats], points: tuple[Point, ...]) -> Floats:
    """The best of the options, by kind of throw and by position."""
    best = options[0]
    for option, (earlier, showing) in zip(options[1:], _refinements(points), strict=True):
        best = best.take(earlier, 0)
        np.maximum(best, option.take(showing, 0), out=best)
    return best


@cache
def _refinements(points: tuple[Point, ...]) -> list[tuple[Indices, Indices]]:
    """Each further point splits the kinds of throw: which kind each came from, and what shows.

    Taking the points one by one compares the early ones once for all throws that agree on them.
    """
    steps = []
    for place in range(1, len(points)):
        showing = throws_for(points[: place + 1]).showing
        is_new = np.diff(showing[:place], prepend=-1).any(axis=0)
        steps.append((np.cumsum(is_new, dtype=np.intp) - 1, showing[place].copy()))
    return steps
