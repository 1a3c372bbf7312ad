"""Tables and a bankroll to suit a crowd, so that all of it can play at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from bank.ledger import MOST_CHIPS
from bank.odds import Odds
from bank.tables.publishing import presets

# The largest prizes first.
_AGAINST_THE_HOUSE = ("saturday", "small-bankroll", "beat-the-bank")


@dataclass(frozen=True)
class FirstNight:
    crowd: int
    fee: int
    uses_real_dice: bool
    # In chips. None where they are never cashed out, so that the house can have all it needs.
    most_to_lose: int | None = None

    @property
    def bankroll(self) -> int:
        if self.most_to_lose is not None:
            return self.most_to_lose
        # Twice over, so that the crowd is still covered after a run of wins.
        return min(2 * bankroll_for(self.crowd, [self._preset(_AGAINST_THE_HOUSE[0])]), MOST_CHIPS)

    @property
    def least_bankroll(self) -> int:
        """For any game against the house. With less there are only pots, which risk nothing."""
        return bankroll_for(self.crowd, [self._preset(_AGAINST_THE_HOUSE[-1])])

    def tables(self) -> list[Odds]:
        pot, offered = self._preset("pot"), map(self._preset, _AGAINST_THE_HOUSE)
        covered = [odds for odds in offered if bankroll_for(self.crowd, [odds]) <= self.bankroll]
        if not covered:
            return [pot, self._preset("winner-takes-all")]
        best, *others = covered
        # With a cup, beat the bank is a last resort, since someone must throw for the bank.
        return [best, pot] if self.uses_real_dice else [best, *others[-1:], pot]

    def _preset(self, name: str) -> Odds:
        return presets()[name].odds.with_one_fee(self.fee)


def bankroll_for(crowd: int, on_offer: Iterable[Odds]) -> int:
    """Enough for everyone to be in a game at once, whichever tables and fees they choose."""
    tables = list(on_offer)
    # What the house adds to a pot is set aside with its first player, who may be waiting alone.
    added = sum(odds.terms.added for odds in tables)
    return ceil(crowd * max(map(set_aside_for_one, tables), default=0)) + added


def set_aside_for_one(odds: Odds) -> Fraction:
    """The most, at any fee. Under a cap on prizes, that is where a prize first meets the cap."""
    terms, fees = odds.terms, {odds.min_fee, odds.max_fee}
    if terms.max_prize:
        fees |= {terms.max_prize // rate + up for rate in terms.rates if rate for up in (0, 1)}
    reserve = max(odds.reserve(fee) for fee in fees if odds.min_fee <= fee <= odds.max_fee)
    return reserve + Fraction(terms.added, terms.fewest_players)
