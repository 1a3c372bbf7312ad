"""What every kind of game answers for. `returns` is per chip of fee, the fee included."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

from bank.odds.reading.key_lines import KeyLines
from bank.odds.wording import returns_wording, totals_wording
from bank.rules import HouseRules, Pace, Sheet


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


class Stake(NamedTuple):
    fee: int
    sheet: Sheet


class Terms(ABC):
    """A kind of game is a frozen dataclass of these, with a template in `templates/kinds`."""

    kind: ClassVar[Kind]
    title: ClassVar[str]
    sections: ClassVar[dict[str, Any]]
    """The schema of each of its sections in an odds file. The first must be there."""
    fewest_players: ClassVar[int] = 1
    has_equal_fees: ClassVar[bool] = False
    needs_bank_sheet: ClassVar[bool] = False
    is_among_players: ClassVar[bool] = False
    """If so, the house only holds the stakes, and there is no best play to hint at."""

    # What a sheet earns by itself, whatever the others hold. Bonuses are shares of the fee.
    bands: tuple[Band, ...] = ()
    hooligan_bonus: Fraction = Fraction(0)
    five_bonus: Fraction = Fraction(0)

    @classmethod
    @abstractmethod
    def read(cls, sections: dict[str, Any], lines: KeyLines) -> Self:
        """From those of its sections that the file has, each already true to its schema."""

    @abstractmethod
    def to_document(self) -> dict[str, Any]:
        """Its sections as plain data. A key added since the first release is left out if unused."""

    @abstractmethod
    def payouts(self, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
        """Each is exact until it is rounded down, once."""

    @abstractmethod
    def worst_case(self, rules: HouseRules) -> Fraction:
        """The most paid for one chip of fee, over the sheets that can really occur."""

    @abstractmethod
    def sentences(self) -> Iterator[str]:
        """What it pays besides its bands, in plain text."""

    def require_seating(self, seats: int, pace: Pace) -> None:  # noqa: B027
        """Refuses a table that this kind cannot be played at. Most can be played at any."""

    def merit(self, total: int) -> int:
        """Among players, the total of most merit wins."""
        return total

    def rake_from(self, fees: int) -> int:
        return 0

    def band_for(self, total: int) -> Band | None:
        return next((band for band in self.bands if band.covers(total)), None)

    def bonuses(self, made_hooligan: bool, fives: int) -> Fraction:
        return self.hooligan_bonus * made_hooligan + self.five_bonus * fives

    def returns_at(self, total: int, made_hooligan: bool, fives: int) -> Fraction:
        band = self.band_for(total)
        return self.bonuses(made_hooligan, fives) + (band.returns if band else 0)
