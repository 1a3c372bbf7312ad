"""The edge to be met, and how to step up to it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from bank.odds.kinds.terms import Terms
from bank.odds.model import Odds
from bank.odds.solver import best_return

# A proposal may give the house this much more than was asked for.
MOST_OVERSHOOT = 0.05
# In edge: near enough to need no finer odds.
CLOSE = 0.005
# Prizes are scaled alike, from 1/65,536 to 65,536 times, in steps of about 2%.
SCALES = tuple(2 ** (step / 32) for step in range(-512, 512))

_ROUNDING = 1e-12

Step = TypeVar("Step")


@dataclass
class Target:
    """The edge is the one at the smallest fee, which is the house's worst case."""

    odds: Odds
    edge: float
    _returns: dict[Terms, float] = field(default_factory=dict)

    def overshoot(self, terms: Terms) -> float:
        """How much more the house keeps than was asked for, by the exact solver."""
        if terms not in self._returns:
            self._returns[terms] = best_return(replace(self.odds, terms=terms))
        return 1 - self._returns[terms] - self.edge + _ROUNDING

    def is_met_by(self, terms: Terms) -> bool:
        return 0 <= self.overshoot(terms) <= MOST_OVERSHOOT

    def most_generous(self, rising: Sequence[Step], terms_at: Callable[[Step], Terms]) -> Step:
        """The last step that keeps the edge, or the first if none does."""
        too_far = bisect_left(rising, True, key=lambda step: self.overshoot(terms_at(step)) < 0)
        return rising[max(0, too_far - 1)]
