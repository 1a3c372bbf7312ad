"""What declaring a point comes to, on every throw where the house rules allow it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bank.odds.solver.hooligan_chances import Aim, shapes
from bank.odds.solver.number_chances import declared_number
from bank.odds.solver.sheets import Floats
from bank.rules import HouseRules


class Declarations(NamedTuple):
    """The chance of each count (columns), by what is showing, the first throw's rows first."""

    number: Floats
    making_hooligan: Floats
    missing_hooligan: Floats


@lru_cache(maxsize=32)
def declarations(rules: HouseRules) -> Declarations:
    throws_left = (2, 1) if rules.passing else (2,)
    hooligan = shapes(rules.straights).declared
    return Declarations(
        np.vstack([declared_number(left, rules) for left in throws_left]),
        np.vstack([hooligan[left, Aim.MAKE] for left in throws_left]),
        np.vstack([hooligan[left, Aim.MISS] for left in throws_left]),
    )
