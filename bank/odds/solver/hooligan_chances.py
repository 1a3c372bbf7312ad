"""The chance of making H, for a player who wants to, one who does not, and the bank."""

from collections import Counter
from enum import Enum, auto
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from bank.odds.solver.sheets import Floats
from bank.rules import Keep
from bank.rules.bank_play import BANK_KEEPS
from bank.rules.choices import keeps
from bank.rules.dice import DICE_IN_HAND, FACES, THROWS_IN_A_FRAME, Straights

Faces = frozenset[int]
_DECIMALS = 12


class Aim(Enum):
    MAKE = auto()
    MISS = auto()
    BANK = auto()


class Shapes(NamedTuple):
    """Throws of five dice are of one shape if their chances of H are the same, whatever the aim."""

    of: dict[Faces, int]
    declared: dict[tuple[int, Aim], Floats]
    """By throws left and aim: the chances of a miss and a make (columns), by shape (rows)."""


@cache
def shapes(straights: Straights) -> Shapes:
    ways = list(product(range(THROWS_IN_A_FRAME), Aim))
    throws = list(_faces_showing(DICE_IN_HAND))
    made = np.array(
        [[_after_throw(straights, Faces(), faces, *way) for way in ways] for faces in throws]
    )
    _, examples, shape = np.unique(
        made.round(_DECIMALS), return_index=True, return_inverse=True, axis=0
    )
    declared = (np.column_stack((1 - chances, chances)) for chances in made[examples].T)
    return Shapes(
        dict(zip(throws, shape.ravel().tolist(), strict=True)),
        dict(zip(ways, declared, strict=True)),
    )


@cache
def hooligan_chance(straights: Straights, kept: Faces, throws_left: int, aim: Aim) -> float:
    """With these dice set aside and the rest about to be thrown."""
    dice = DICE_IN_HAND - len(kept)
    return sum(
        ways / 6**dice * _after_throw(straights, kept, faces, throws_left - 1, aim)
        for faces, ways in _faces_showing(dice).items()
    )


def _after_throw(straights: Straights, kept: Faces, faces: Faces, left: int, aim: Aim) -> float:
    if straights.are_made_by(kept | faces):
        return 1.0
    if not left:
        return 0.0
    if not straights.holding:
        return hooligan_chance(straights, kept, left, aim)
    if aim is Aim.BANK:
        return hooligan_chance(straights, kept | (faces & BANK_KEEPS), left, aim)
    chances = [
        hooligan_chance(straights, kept.union(move.faces), left, aim)
        for move in keeps(straights, kept, faces)
        if isinstance(move, Keep)
    ]
    return max(chances) if aim is Aim.MAKE else min(chances)


@cache
def _faces_showing(dice: int) -> Counter[Faces]:
    return Counter(map(Faces, product(FACES, repeat=dice)))
