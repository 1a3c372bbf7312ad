"""Each player's total is set against one sheet that the bank plays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import floor
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from bank.odds.kinds.bonuses import (
    BonusSection,
    bonus_document,
    bonus_sentences,
    read_bonuses,
    richest_sheets,
)
from bank.odds.kinds.terms import Kind, Stake, Terms
from bank.odds.limits import MAX_HEAD_START
from bank.odds.reading.problems import KeyLines
from bank.odds.reading.section import Section, Spelling
from bank.odds.reading.spelling import parse_returns, plain
from bank.odds.wording import returns_wording
from bank.rules import HouseRules, Sheet
from bank.words import _

# Free to choose, the bank must take something from its first throw: at the least, a pair of 1s.
_LOWEST_BANK_TOTAL = 2


class BankSection(Section):
    odds: Spelling
    head_start: Annotated[int, Field(ge=0, le=MAX_HEAD_START)] = 0
    ties: str = "lose"


class Ties(StrEnum):
    LOSE = "lose"
    PUSH = "push"
    WIN = "win"


_A_TIE = {Ties.LOSE: "loses", Ties.PUSH: "gives the fee back", Ties.WIN: "wins"}


@dataclass(frozen=True)
class BeatTheBank(Terms):
    kind = Kind.BEAT_THE_BANK
    title = _("Beat the bank")
    sections: ClassVar = {"bank": BankSection, "bonus": BonusSection}
    main_sections = ("bank",)
    needs_bank_sheet = True

    returns: Fraction
    head_start: int = 0
    ties: Ties = Ties.LOSE
    hooligan_bonus: Fraction = Fraction(0)
    five_bonus: Fraction = Fraction(0)
    max_prize: int | None = None

    @classmethod
    def read(cls, sections: dict[str, Any], lines: KeyLines) -> Self:
        bank = sections["bank"]
        returns = lines.parse(parse_returns, bank.odds, "bank", "odds")
        if returns < 1:
            raise lines.refuse(("bank", "odds"), "A win must at least give the fee back.")
        if (ties := plain(bank.ties)) not in _A_TIE:
            raise lines.refuse(("bank", "ties"), "This must be 'push', 'lose' or 'win'.")
        return cls(returns, bank.head_start, Ties(ties), *read_bonuses(sections, lines))

    def to_document(self) -> dict[str, Any]:
        odds = returns_wording(self.returns)
        bank = {"odds": odds, "head_start": self.head_start, "ties": self.ties.value}
        return {"bank": bank} | bonus_document(self)

    @property
    def rates(self) -> tuple[Fraction, ...]:
        return (self.returns, *super().rates)

    def returns_by_outcome(self, fee: int) -> tuple[Fraction, Fraction, Fraction]:
        """For falling short of the bank, for a tie, and for beating it."""
        win = self.capped(self.returns, fee)
        return Fraction(0), win if self.ties is Ties.WIN else Fraction(self.ties is Ties.PUSH), win

    def returns_against(self, total: int, bank_total: int, fee: int) -> Fraction:
        lead = total - bank_total - self.head_start
        return self.returns_by_outcome(fee)[(lead >= 0) + (lead > 0)]

    def payouts(self, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
        if bank is None:
            raise ValueError("A game against the bank cannot be paid without the bank's sheet.")
        return [
            floor(
                fee * self.returns_against(sheet.total, bank.total, fee)
                + fee * self.bonuses(sheet.made_hooligan, sheet.fives)
            )
            for fee, sheet in stakes
        ]

    def worst_case(self, rules: HouseRules, fee: int) -> Fraction:
        lowest = 0 if rules.fixed_order else _LOWEST_BANK_TOTAL
        return max(
            self.returns_against(total, lowest, fee) + self.bonuses(made, fives)
            for total, made, fives in richest_sheets(rules)
        )

    def top_prize(self, rules: HouseRules, fee: int, players: int) -> int:
        win = floor(fee * self.capped(self.returns, fee))
        return max(win, super().top_prize(rules, fee, players))

    def sentences(self) -> Iterator[str]:
        cap = f", up to {self.max_prize:,} chips" if self.max_prize else ""
        yield f"Beating the bank pays {returns_wording(self.returns)}{cap}."
        yield f"The bank has a head start of {self.head_start}, and a tie {_A_TIE[self.ties]}."
        yield from bonus_sentences(self)
