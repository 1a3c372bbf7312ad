"""What a frame's endings are worth, and when two values count as a tie.

Hints and the spread of totals both choose by these, so that they describe the same player.
"""

from typing import TypeVar

from bank.odds.solver.induction import Solution
from bank.odds.solver.sheets import BIT, Floats, Indices, scores
from bank.rules import Point
from bank.rules.dice import DICE_IN_HAND

Values = TypeVar("Values", float, Floats)

# Values are sums of terms that are never negative, so their rounding error is relative to them.
_TIE = 1 - 1e-12
SCORE_DECIMALS = 9
"""Expected totals that agree this far are tied, and the first such legal move is taken."""


def ties_with(best: Values) -> Values:
    """The least value that is as good as `best`."""
    return best * _TIE


def ending_values(solution: Solution, sheet: int, point: Point, totals: Indices | int) -> Floats:
    """The value of finishing the frame on each count: the last axis. `totals` may be a column."""
    reached = totals + scores(solution.rules)[point]
    values: Floats = solution.before_frame.take(solution.position[sheet ^ BIT[point]].take(reached))
    if point is Point.H:
        if solution.prizes.hooligan_bonus:
            values[..., 1] += solution.prizes.hooligan_bonus
    elif solution.prizes.five_bonus:
        values[..., DICE_IN_HAND:] += solution.prizes.five_bonus
    return values
