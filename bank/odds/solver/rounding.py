"""The fee at which rounding down to whole chips costs the player most."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import lcm

import numpy as np

# Fees times payouts that are tried. Only odds with long decimals need more, and no fee left
# untried can lose as much as one chip a game.
_MOST_WORK = 500_000
_BLOCK = 10_000
_SAME_LOSS = 1 + 1e-12


def least_favourable_fee(payouts: Iterable[tuple[Fraction, float]], least: int, most: int) -> int:
    """The fee that loses the largest share of itself to rounding, and the least of any that tie."""
    parts: dict[Fraction, float] = defaultdict(float)
    for paid, chance in payouts:
        if paid.denominator > 1:
            parts[paid % 1] += chance
    # A fee of n loses no more than n fees of 1 do.
    if not parts or least == 1:
        return least

    # The chips lost repeat with this period, and are a smaller share of the fee each time.
    period = lcm(*(part.denominator for part in parts))
    end = min(most + 1, least + period, least + _MOST_WORK // len(parts))
    fits = max(part.numerator * end + part.denominator for part in parts) < 2**63
    exact = np.int64 if fits else object
    numerators = np.array([part.numerator for part in parts], exact)
    denominators = np.array([part.denominator for part in parts], exact)
    chances = np.array(list(parts.values()))
    most_chips_lost = sum(chance * (1 - 1 / part.denominator) for part, chance in parts.items())

    worst_fee, worst_loss = least, 0.0
    step = max(1, _BLOCK // len(parts))
    for start in range(least, end, step):
        if most_chips_lost / start <= worst_loss:
            break
        fees = np.arange(start, min(start + step, end))
        lost = fees.astype(exact)[:, None] * numerators % denominators / denominators
        losses = (lost.astype(np.float64) * chances).sum(axis=1) / fees
        if losses.max() > worst_loss * _SAME_LOSS:
            worst_loss = float(losses.max())
            worst_fee = int(fees[np.argmax(losses * _SAME_LOSS >= worst_loss)])
    return worst_fee
