"""What declaring a point comes to, on every throw where the house rules allow it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bank.odds.solver.hooligan_chances import Aim, declared_hooligan
from bank.odds.solver.number_chances import declared_number
from bank.odds.solver.sheets import Floats


class Declarations(NamedTuple):
    """The chance of each count (columns), by what is showing, the first throw's rows first."""

    number: Floats
    making_hooligan: Floats
    missing_hooligan: Floats


@cache
def declarations(passing: bool, fresh_dice: bool) -> Declarations:
    throws_left = (2, 1) if passing else (2,)
    return Declarations(
        np.vstack([declared_number(left, fresh_dice) for left in throws_left]),
        np.vstack([declared_hooligan(left, Aim.MAKE) for left in throws_left]),
        np.vstack([declared_hooligan(left, Aim.MISS) for left in throws_left]),
    )
