"""What every kind of game answers for. `returns` is per chip of fee, the fee included."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

from bank.odds.kinds.totals import Band, Jackpot
from bank.odds.reading.problems import KeyLines
from bank.rules import HouseRules, Pace, Sheet


class Kind(StrEnum):
    PAY_TABLE = "pay-table"
    BEAT_THE_BANK = "beat-the-bank"
    POT = "pot"


class Stake(NamedTuple):
    fee: int
    sheet: Sheet


class Terms(ABC):
    """A kind of game is a frozen dataclass of these, with a template in `templates/kinds`."""

    kind: ClassVar[Kind]
    title: ClassVar[str]
    sections: ClassVar[dict[str, Any]]
    """The schema of each of its sections in an odds file."""
    main_sections: ClassVar[tuple[str, ...]]
    """A file needs at least one of these."""
    fewest_players: ClassVar[int] = 1
    has_equal_fees: ClassVar[bool] = False
    needs_bank_sheet: ClassVar[bool] = False
    is_among_players: ClassVar[bool] = False
    """If so, the house only holds the stakes, and there is no best play to hint at."""

    # What a sheet earns by itself, whatever the others hold. Bonuses are shares of the fee.
    bands: tuple[Band, ...] = ()
    hooligan_bonus: Fraction = Fraction(0)
    five_bonus: Fraction = Fraction(0)
    # No band and no win pays more. Bonuses and the jackpot come on top.
    max_prize: int | None = None
    jackpot: Jackpot | None = None
    # What the house puts up for each game, however many play.
    added: int = 0
    lowest_wins: bool = False

    @classmethod
    @abstractmethod
    def read(cls, sections: dict[str, Any], lines: KeyLines) -> Self:
        """From those of its sections that the file has, each already true to its schema."""

    @abstractmethod
    def to_document(self) -> dict[str, Any]:
        """Its sections as plain data. A key added since the first release is left out if unused."""

    @abstractmethod
    def payouts(self, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
        """Each is exact until it is rounded down, once. The jackpot is left out."""

    @abstractmethod
    def worst_case(self, rules: HouseRules, fee: int) -> Fraction:
        """The most paid for one chip of fee, over the sheets that can really occur. Of a
        jackpot, only its start counts."""

    @abstractmethod
    def sentences(self) -> Iterator[str]:
        """What it pays besides its bands, in plain text."""

    def require_seating(self, seats: int, pace: Pace) -> None:  # noqa: B027
        """Refuses a table that this kind cannot be played at. Most can be played at any."""

    def merit(self, total: int) -> int:
        """Among players, the total of most merit wins."""
        return -total if self.lowest_wins else total

    def rake_from(self, fees: int) -> int:
        return 0

    def band_for(self, total: int) -> Band | None:
        return next((band for band in self.bands if band.covers(total)), None)

    def bonuses(self, made_hooligan: bool, fives: int) -> Fraction:
        return self.hooligan_bonus * made_hooligan + self.five_bonus * fives

    def capped(self, returns: Fraction, fee: int) -> Fraction:
        return returns if self.max_prize is None else min(returns, Fraction(self.max_prize, fee))

    def band_returns(self, band: Band, fee: int) -> Fraction:
        return self.capped(Fraction(band.chips, fee) if band.chips else band.returns, fee)

    def returns_at(self, total: int, made_hooligan: bool, fives: int, fee: int) -> Fraction:
        band = self.band_for(total)
        return self.bonuses(made_hooligan, fives) + (self.band_returns(band, fee) if band else 0)

    def top_prize(self, rules: HouseRules, fee: int, players: int) -> int:
        """The largest single prize, as advertised. Bonuses and the jackpot may come on top."""
        in_reach = (band for band in self.bands if band.low <= rules.highest_total)
        prizes = (self.band_returns(band, fee) for band in in_reach)
        return fee * max(*prizes, self.hooligan_bonus, self.five_bonus) // 1

    @property
    def rates(self) -> tuple[Fraction, ...]:
        """Every prize that is a multiple of the fee."""
        in_step = (band.returns for band in self.bands if not band.chips)
        return (*in_step, self.hooligan_bonus, self.five_bonus)

    @property
    def depends_on_fee(self) -> bool:
        """Whether the return does, rounding aside."""
        in_chips = self.max_prize or self.jackpot or self.added
        return bool(in_chips) or any(band.chips for band in self.bands)
