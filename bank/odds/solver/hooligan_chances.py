"""The chance of making H, for a player who wants to, one who does not, and the bank."""

from collections import defaultdict
from enum import Enum, auto
from functools import cache

import numpy as np

from bank.odds.solver.sheets import Floats
from bank.odds.solver.throws import SHAPES, falls
from bank.rules import Keep
from bank.rules.bank_play import IN_EVERY_STRAIGHT
from bank.rules.choices import keeps
from bank.rules.dice import DICE_IN_HAND, is_straight


class Aim(Enum):
    MAKE = auto()
    MISS = auto()
    BANK = auto()


@cache
def hooligan_chance(kept: frozenset[int], throws_left: int, aim: Aim) -> float:
    """With these dice set aside and the rest about to be thrown."""
    return sum(
        chance * _after_throw(kept, faces, throws_left - 1, aim)
        for faces, chance in _faces_showing(DICE_IN_HAND - len(kept)).items()
    )


@cache
def declared_hooligan(throws_left: int, aim: Aim) -> Floats:
    """The chances of a miss and a make (columns), by the shape that H is declared on (rows)."""
    made = np.array([_after_throw(frozenset(), faces, throws_left, aim) for faces in SHAPES])
    return np.column_stack((1 - made, made))


def _after_throw(kept: frozenset[int], faces: frozenset[int], throws_left: int, aim: Aim) -> float:
    if is_straight(kept | faces):
        return 1.0
    if not throws_left:
        return 0.0
    if aim is Aim.BANK:
        return hooligan_chance(kept | (faces & IN_EVERY_STRAIGHT), throws_left, aim)
    chances = [
        hooligan_chance(kept.union(move.faces), throws_left, aim)
        for move in keeps(kept, faces)
        if isinstance(move, Keep)
    ]
    return max(chances) if aim is Aim.MAKE else min(chances)


@cache
def _faces_showing(dice: int) -> dict[frozenset[int], float]:
    chances: dict[frozenset[int], float] = defaultdict(float)
    for faces, chance in falls(dice):
        chances[frozenset(faces)] += chance
    return dict(chances)
