"""One set of odds: the terms, the house rules and the fees that go with them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any

import tomli_w

from bank.odds.kinds.terms import Kind, Stake, Terms
from bank.odds.limits import DEFAULT_MAX_FEE, DEFAULT_MIN_FEE
from bank.refusals import FeeOutOfRange
from bank.rules import HouseRules, Sheet
from bank.words import ngettext


@dataclass(frozen=True)
class Odds:
    """Make these with `read_odds` or `odds_from_document`, which check what people typed."""

    name: str
    terms: Terms
    rules: HouseRules = field(default_factory=HouseRules)
    min_fee: int = DEFAULT_MIN_FEE
    max_fee: int = DEFAULT_MAX_FEE
    approve_over: int | None = None
    hints: bool = True
    notes: str = ""

    def __post_init__(self) -> None:
        if self.terms.is_among_players:
            object.__setattr__(self, "hints", False)

    @property
    def kind(self) -> Kind:
        return self.terms.kind

    def require_fee(self, fee: int) -> None:
        if type(fee) is int and self.min_fee <= fee <= self.max_fee:
            return
        if self.min_fee == self.max_fee:
            problem = ngettext(
                "The fee at this table is %(num)s chip.",
                "The fee at this table is %(num)s chips.",
                self.min_fee,
            )
        else:
            problem = ngettext(
                "The fee at this table is from %(least)s to %(num)s chip.",
                "The fee at this table is from %(least)s to %(num)s chips.",
                self.max_fee,
                least=self.min_fee,
            )
        raise FeeOutOfRange(problem, field="fee")

    def payouts(
        self, stakes: Sequence[Stake], bank: Sheet | None = None, jackpot_held: int = 0
    ) -> list[int]:
        """Everything that comes back to each player. Both lists are in order of play.
        `jackpot_held` is what the table's jackpot account held before this game."""
        payouts = self.terms.payouts(stakes, bank)
        if jackpot := self.terms.jackpot:
            shares, _ = jackpot.share_out(jackpot_held, [sheet.total for _, sheet in stakes])
            return [payout + share for payout, share in zip(payouts, shares, strict=True)]
        return payouts

    @property
    def worst_case(self) -> Fraction:
        """The most paid for one chip of fee. For a pot it is 1: the house only holds the stakes."""
        return _worst_case(self.terms, self.rules, self.min_fee)

    def largest_payout(self, fee: int) -> int:
        """Of a jackpot, only its start counts: the rest is in the table's account."""
        like = fee if self.terms.depends_on_fee else self.min_fee
        return floor(fee * _worst_case(self.terms, self.rules, like))

    def with_one_fee(self, fee: int) -> "Odds":
        return replace(self, min_fee=fee, max_fee=fee)

    def reserve(self, fee: int) -> int:
        """The house's chips that must be set aside beside this fee."""
        per_game = self.terms.jackpot.per_game if self.terms.jackpot else 0
        return max(0, self.largest_payout(fee) + per_game - fee)

    def largest_fee_covered(self, chips: int) -> int:
        """The largest fee at this table whose reserve these chips meet, or 0 if there is none."""
        # A prize in chips needs less from the house as the fee rises.
        if self.reserve(self.max_fee) <= chips:
            return self.max_fee
        fees = range(self.min_fee, self.max_fee + 1)
        covered = bisect_right(fees, chips, key=self.reserve)
        return fees[covered - 1] if covered else 0

    def players_covered(self, bankroll: int, fee: int) -> int | None:
        """How many could play at once at this fee; None when the house risks nothing."""
        reserve = self.reserve(fee)
        return bankroll // reserve if reserve else None

    def to_document(self) -> dict[str, Any]:
        """The odds file as plain data, with no floats or nulls, so that it hashes the same."""
        document: dict[str, Any] = {"name": self.name, "kind": self.kind.value, "hints": self.hints}
        if self.approve_over is not None:
            document["approve_over"] = self.approve_over
        if self.terms.max_prize is not None:
            document["max_prize"] = self.terms.max_prize
        if self.notes:
            document["notes"] = self.notes
        document["fee"] = {"min": self.min_fee, "max": self.max_fee}
        document["rules"] = self.rules.to_document()
        return document | self.terms.to_document()

    def to_toml(self) -> str:
        return tomli_w.dumps(self.to_document())


@lru_cache(maxsize=2048)
def _worst_case(terms: Terms, rules: HouseRules, fee: int) -> Fraction:
    """It looks at every total, and is asked for with each fee that is paid or audited."""
    return terms.worst_case(rules, fee)
