"""What each of the three kinds of game pays. `returns` is per chip of fee, the fee included."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import ClassVar

from bank.odds.wording import returns_wording, totals_wording
from bank.rules import Sheet


class Kind(StrEnum):
    PAY_TABLE = "pay-table"
    BEAT_THE_BANK = "beat-the-bank"
    POT = "pot"


@dataclass(frozen=True)
class Band:
    low: int
    high: int | None
    returns: Fraction

    @property
    def totals(self) -> str:
        return totals_wording(self.low, self.high)

    @property
    def wording(self) -> str:
        return returns_wording(self.returns)

    def covers(self, total: int) -> bool:
        return self.low <= total and (self.high is None or total <= self.high)


@dataclass(frozen=True)
class PayTable:
    """Bands stand lowest first and never overlap. Bonuses are shares of the fee."""

    kind: ClassVar[Kind] = Kind.PAY_TABLE

    bands: tuple[Band, ...]
    hooligan_bonus: Fraction = Fraction(0)
    five_bonus: Fraction = Fraction(0)

    def band_for(self, total: int) -> Band | None:
        return next((band for band in self.bands if band.covers(total)), None)

    def returns_at(self, total: int, made_hooligan: bool, fives: int) -> Fraction:
        band = self.band_for(total)
        bonuses = self.hooligan_bonus * made_hooligan + self.five_bonus * fives
        return bonuses + (band.returns if band else 0)

    def returns_for(self, sheet: Sheet) -> Fraction:
        return self.returns_at(sheet.total, sheet.made_hooligan, sheet.fives)


@dataclass(frozen=True)
class BeatTheBank:
    kind: ClassVar[Kind] = Kind.BEAT_THE_BANK

    returns: Fraction
    head_start: int = 0
    ties_push: bool = False

    def returns_against(self, total: int, bank_total: int) -> Fraction:
        lead = total - bank_total - self.head_start
        if lead > 0:
            return self.returns
        return Fraction(1 if lead == 0 and self.ties_push else 0)


@dataclass(frozen=True)
class Pot:
    """`split` is in per cent, first place first. `rake` is a share of the pot."""

    kind: ClassVar[Kind] = Kind.POT

    split: tuple[int, ...]
    rake: Fraction = Fraction(0)
    rake_cap: int | None = None

    def rake_from(self, pot: int) -> int:
        rake = pot * self.rake // 1
        return rake if self.rake_cap is None else min(rake, self.rake_cap)


Terms = PayTable | BeatTheBank | Pot
