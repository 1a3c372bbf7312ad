"""Everything that can be said about one way of playing one table."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from math import fsum, sqrt

import numpy as np

from bank.odds.kinds import BeatTheBank
from bank.odds.kinds.terms import Terms
from bank.odds.solver.bank_sheet import against_the_bank
from bank.odds.solver.sheets import Floats
from bank.rules import HouseRules


@dataclass(frozen=True)
class Outlook:
    returns: float
    totals: tuple[float, ...] = field(repr=False)
    """The chance of each total, from 0."""
    mean_total: float
    band_chances: tuple[float, ...]
    """Lowest band first. Beat-the-bank has none."""
    payouts: tuple[tuple[Fraction, float], ...]
    """Each possible payout for one chip, bonuses included, with its chance. Least first."""
    win_chance: float
    """That more than the fee comes back."""
    deviation: float
    """The standard deviation of the payout for one chip."""

    def at_fee(self, fee: int) -> tuple[float, float]:
        """The mean and variance of the payout, once it is rounded down to whole chips."""
        return _moments(
            [(fee * paid.numerator // paid.denominator, chance) for paid, chance in self.payouts]
        )


def outlook(terms: Terms, rules: HouseRules, sheets: Floats) -> Outlook:
    """`sheets` is a spread that tells apart whatever these terms pay a bonus for."""
    totals = sheets.sum(axis=(0, 1))
    chances: dict[Fraction, float] = defaultdict(float)
    if isinstance(terms, BeatTheBank):
        paid = (Fraction(0), Fraction(1), terms.returns)
        for returns, by_total in zip(paid, against_the_bank(terms, rules), strict=True):
            chances[returns] += float(totals @ by_total)
    else:
        chances.update(_table_payouts(terms, sheets))
    payouts = tuple(sorted((paid, chance) for paid, chance in chances.items() if chance))
    mean, variance = _moments([(float(paid), chance) for paid, chance in payouts])
    return Outlook(
        returns=mean,
        totals=tuple(totals.tolist()),
        mean_total=float(totals @ np.arange(len(totals))),
        band_chances=tuple(float(totals[span].sum()) for span in _spans(terms)),
        payouts=payouts,
        win_chance=min(1.0, fsum(chance for paid, chance in payouts if paid > 1)),
        deviation=sqrt(variance),
    )


def _spans(terms: Terms) -> list[slice]:
    return [slice(band.low, None if band.high is None else band.high + 1) for band in terms.bands]


def _table_payouts(terms: Terms, sheets: Floats) -> dict[Fraction, float]:
    paid = [Fraction(0), *(band.returns for band in terms.bands)]
    band_at = np.zeros(sheets.shape[-1], np.intp)
    for place, span in enumerate(_spans(terms), start=1):
        band_at[span] = place
    chances: dict[Fraction, float] = defaultdict(float)
    for made, fives in np.ndindex(sheets.shape[:2]):
        bonuses = terms.bonuses(bool(made), fives)
        for place, chance in enumerate(np.bincount(band_at, sheets[made, fives]).tolist()):
            if chance:
                chances[paid[place] + bonuses] += chance
    return chances


def _moments(outcomes: list[tuple[float, float]]) -> tuple[float, float]:
    mean = fsum(value * chance for value, chance in outcomes)
    return mean, fsum((value - mean) ** 2 * chance for value, chance in outcomes)
