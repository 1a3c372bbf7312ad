"""What a frame comes to once a number is declared, found by playing every throw on the engine."""

from math import comb

import numpy as np

from bank.odds.solver.sheets import Floats
from bank.rules import Dice, Frame, HouseRules, Point, Sheet, Thrown
from bank.rules.choices import ONLY_THROW
from bank.rules.dice import DICE_IN_HAND, THROWS_IN_A_FRAME


def count_chances(frame: Frame) -> Floats:
    """The chance of each final count. The player has no more choices in this frame."""
    chances = np.zeros(frame.sheet.rules.most_in_a_frame + 1)
    if frame.is_over:
        chances[frame.count] = 1
        return chances
    dice = frame.dice_to_throw
    for hits in range(dice + 1):
        chance = comb(dice, hits) * 5 ** (dice - hits) / 6**dice
        chances += chance * count_chances(_thrown(frame, hits))
    return chances


def declared_number(throws_left: int, rules: HouseRules) -> Floats:
    """The chance of each final count (columns), by the dice showing when it is declared (rows)."""
    passed = (Thrown(Dice()),) * (THROWS_IN_A_FRAME - 1 - throws_left)
    frame = Frame(Sheet(rules), ONLY_THROW, passed, Point.ONE)
    return np.array([count_chances(_thrown(frame, hits)) for hits in range(DICE_IN_HAND + 1)])


def _thrown(frame: Frame, hits: int) -> Frame:
    face = int(str(frame.point))
    miss = face % 6 + 1
    return frame.throw(Dice((face,) * hits + (miss,) * (frame.dice_to_throw - hits)))
