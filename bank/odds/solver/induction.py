"""The value of every position under best play, found by working back from the full sheet."""

from functools import cache
from typing import Final, NamedTuple

import numpy as np

from bank.odds.solver.hooligan_chances import Aim, declared_hooligan
from bank.odds.solver.layout import MOST_CELLS, Batch, lay_out
from bank.odds.solver.number_chances import declared_number
from bank.odds.solver.sheets import ALL_OPEN, Floats, Indices, Positions
from bank.odds.solver.throws import SHAPES, throws_for
from bank.rules import HouseRules, Point
from bank.rules.dice import DICE_IN_HAND

# Tables whose last change of odds is at about the same total share a layout.
_CEILING_STEP = 8
# Against the bank, the highest totals differ only in digits that rounding has already blurred.
_SAME_PAYOUT = 1e-14
# In its default mode, `take` fills a copy of its output first. No index here is out of range.
_UNBUFFERED: Final = "clip"


class Prizes(NamedTuple):
    """What a player is after: a payout for each total, and bonuses on the way."""

    by_total: Floats
    hooligan_bonus: float = 0.0
    five_bonus: float = 0.0


class Solution(NamedTuple):
    """Values are by position, and leave out bonuses already earned."""

    rules: HouseRules
    prizes: Prizes
    ceiling: int
    """From this total upwards, the total no longer matters."""
    position: Positions
    """By sheet and total."""
    before_frame: Floats
    after_pass: Floats

    @property
    def at_the_start(self) -> float:
        return float(self.before_frame[self.position[ALL_OPEN, 0]])


def solve(prizes: Prizes, rules: HouseRules) -> Solution:
    ceiling = _ceiling(prizes.by_total)
    layout = lay_out(rules, ceiling)
    values, after_pass = np.zeros((2, layout.size))
    values[: ceiling + 1] = prizes.by_total[: ceiling + 1]
    # Fresh arrays for each step can cost more in page faults than the arithmetic does.
    # Each solve has its own room, so threads do not meet.
    room = list(np.empty((2, MOST_CELLS)))
    for batch in layout.batches:
        chances = throws_for(batch.points).chances
        options, *second_throw = _options(*_outcomes(batch, values, prizes, room[0]), rules)
        if second_throw:
            passed = chances @ _best_by_throw(second_throw[0], batch.points, room)
            after_pass[batch.positions] = passed
            # A pass is open on any throw, so it can be folded into any one point's values.
            np.maximum(options[0], passed, out=options[0])
        values[batch.positions] = chances @ _best_by_throw(options, batch.points, room)
    return Solution(rules, prizes, ceiling, layout.position, values, after_pass)


def _ceiling(by_total: Floats) -> int:
    changes = np.flatnonzero(abs(by_total - by_total[-1]) > by_total[-1] * _SAME_PAYOUT)
    last_change = int(changes[-1]) if len(changes) else 0
    return min((last_change // _CEILING_STEP + 1) * _CEILING_STEP, len(by_total) - 1)


def _outcomes(batch: Batch, values: Floats, prizes: Prizes, room: Floats) -> tuple[Floats, Floats]:
    """The value of each way that the frame can end, for the numbers and for H."""
    numbers = room[: batch.after_numbers.size].reshape(batch.after_numbers.shape)
    values.take(batch.after_numbers, None, numbers, _UNBUFFERED)
    hooligan = values.take(batch.after_hooligan)
    if prizes.five_bonus:
        numbers[:, DICE_IN_HAND:] += prizes.five_bonus
    if prizes.hooligan_bonus:
        hooligan[1:] += prizes.hooligan_bonus
    return numbers, hooligan


def _options(numbers: Floats, hooligan: Floats, rules: HouseRules) -> list[list[Floats]]:
    """The value of declaring each point, by what is showing and by position.

    The first throw's options come first, then the second's if a pass can lead to it.
    """
    number_chances, hooligan_chances = _declarations(rules.passing, rules.fresh_dice)
    declared = number_chances @ numbers
    rows = DICE_IN_HAND + 1
    options = [list(declared[:, row : row + rows]) for row in range(0, len(number_chances), rows)]
    if len(hooligan):
        making, missing = (hooligan_chances @ hooligan).reshape(2, len(options), len(SHAPES), -1)
        for throw, best in zip(options, np.maximum(making, missing, out=making), strict=True):
            throw.append(best)
    return options


@cache
def _declarations(passing: bool, fresh_dice: bool) -> tuple[Floats, Floats]:
    throws_left = (2, 1) if passing else (2,)
    return (
        np.vstack([declared_number(left, fresh_dice) for left in throws_left]),
        np.vstack(
            [declared_hooligan(left, aim) for aim in (Aim.MAKE, Aim.MISS) for left in throws_left]
        ),
    )


def _best_by_throw(options: list[Floats], points: tuple[Point, ...], room: list[Floats]) -> Floats:
    """The best of the options, by kind of throw and by position."""
    best = options[0]
    width = best.shape[1]
    free, used = room
    for option, (earlier, showing) in zip(options[1:], _refinements(points), strict=True):
        size = len(earlier) * width
        best = best.take(earlier, 0, free[:size].reshape(-1, width), _UNBUFFERED)
        other = option.take(showing, 0, used[:size].reshape(-1, width), _UNBUFFERED)
        np.maximum(best, other, out=best)
        free, used = used, free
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
