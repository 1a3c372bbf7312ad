"""What a frame comes to once a number is declared. The player has no more choices in it."""

from functools import cache
from math import comb

import numpy as np

from bank.odds.solver.sheets import Floats
from bank.rules import HouseRules
from bank.rules.dice import DICE_IN_HAND


@cache
def count_chances(count: int, throws_left: int, fresh_dice: bool) -> Floats:
    """The chance of each final count, given the count so far."""
    chances = np.zeros(HouseRules(fresh_dice=fresh_dice).most_in_a_frame + 1)
    if not throws_left or (count == DICE_IN_HAND and not fresh_dice):
        chances[count] = 1
        return chances
    dice = DICE_IN_HAND - count % DICE_IN_HAND
    for hits in range(dice + 1):
        chance = comb(dice, hits) * 5 ** (dice - hits) / 6**dice
        chances += chance * count_chances(count + hits, throws_left - 1, fresh_dice)
    return chances


@cache
def declared_number(throws_left: int, fresh_dice: bool) -> Floats:
    """The chance of each final count (columns), by the dice showing when it is declared (rows)."""
    return np.array(
        [count_chances(count, throws_left, fresh_dice) for count in range(DICE_IN_HAND + 1)]
    )
