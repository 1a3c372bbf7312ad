"""What each of the three kinds of game pays. `returns` is per chip of fee, the fee included."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import ClassVar

from bank.odds.wording import returns_wording, totals_wording
from bank.refusals import BadTable
from bank.rules import Pace, Sheet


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


class _Seating:
    fewest_players: ClassVar[int] = 1
    has_equal_fees: ClassVar[bool] = False
    needs_bank_sheet: ClassVar[bool] = False
    is_among_players: ClassVar[bool] = False

    def rake_from(self, fees: int) -> int:
        return 0

    def require_seating(self, seats: int, pace: Pace) -> None:
        """Refuses a table that this kind cannot be played at."""


@dataclass(frozen=True)
class PayTable(_Seating):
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
class BeatTheBank(_Seating):
    kind: ClassVar[Kind] = Kind.BEAT_THE_BANK
    needs_bank_sheet: ClassVar[bool] = True

    returns: Fraction
    head_start: int = 0
    ties_push: bool = False

    def returns_against(self, total: int, bank_total: int) -> Fraction:
        lead = total - bank_total - self.head_start
        if lead > 0:
            return self.returns
        return Fraction(1 if lead == 0 and self.ties_push else 0)


@dataclass(frozen=True)
class Pot(_Seating):
    """`split` is in per cent, first place first. `rake` is a share of the pot."""

    kind: ClassVar[Kind] = Kind.POT
    fewest_players: ClassVar[int] = 2
    has_equal_fees: ClassVar[bool] = True
    is_among_players: ClassVar[bool] = True

    split: tuple[int, ...]
    rake: Fraction = Fraction(0)
    rake_cap: int | None = None

    def require_seating(self, seats: int, pace: Pace) -> None:
        if seats < self.fewest_players:
            raise BadTable("A pot needs at least two seats.", "seats")
        if pace is not Pace.TURNS:
            raise BadTable("A pot is played in turns.", "pace")

    def rake_from(self, fees: int) -> int:
        rake = fees * self.rake // 1
        return rake if self.rake_cap is None else min(rake, self.rake_cap)


Terms = PayTable | BeatTheBank | Pot
