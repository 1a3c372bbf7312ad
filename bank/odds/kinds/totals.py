"""Prizes for a range of totals: a band, and a jackpot."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from bank.odds.wording import chips_wording, returns_wording, totals_wording


@dataclass(frozen=True)
class Totals:
    low: int
    high: int | None

    @property
    def totals(self) -> str:
        return totals_wording(self.low, self.high)

    @property
    def span(self) -> slice:
        return slice(self.low, None if self.high is None else self.high + 1)

    def covers(self, total: int) -> bool:
        return self.low <= total and (self.high is None or total <= self.high)


@dataclass(frozen=True)
class Band(Totals):
    """It pays `returns` for each chip of fee, or else `chips` whatever the fee."""

    returns: Fraction
    chips: int = 0

    @property
    def wording(self) -> str:
        return chips_wording(self.chips) if self.chips else returns_wording(self.returns)


class JackpotShares(NamedTuple):
    shares: list[int]
    left: int
    """What the account holds afterwards."""


@dataclass(frozen=True)
class Jackpot(Totals):
    start: int
    per_game: int

    def share_out(self, held: int, totals: Sequence[int]) -> JackpotShares:
        """`held` is what the table's account held before this game."""
        held += self.per_game * len(totals)
        if not (winners := sum(map(self.covers, totals))):
            return JackpotShares([0] * len(totals), held)
        share, odd = divmod(self.start + held, winners)
        return JackpotShares([share * self.covers(total) for total in totals], odd)
