"""Each player's total is set against one sheet that the bank plays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from bank.odds.kinds.terms import Kind, Stake, Terms
from bank.odds.limits import MAX_HEAD_START
from bank.odds.reading.key_lines import KeyLines
from bank.odds.reading.section import Section, Spelling
from bank.odds.reading.spelling import parse_returns, plain
from bank.odds.wording import returns_wording
from bank.rules import HouseRules, Sheet

# Free to choose, the bank must take something from its first throw: at the least, a pair of 1s.
_LOWEST_BANK_TOTAL = 2


class BankSection(Section):
    odds: Spelling
    head_start: Annotated[int, Field(ge=0, le=MAX_HEAD_START)] = 0
    ties: str = "lose"


@dataclass(frozen=True)
class BeatTheBank(Terms):
    kind = Kind.BEAT_THE_BANK
    title = "Beat the bank"
    sections: ClassVar = {"bank": BankSection}
    needs_bank_sheet = True

    returns: Fraction
    head_start: int = 0
    ties_push: bool = False

    @classmethod
    def read(cls, sections: dict[str, Any], lines: KeyLines) -> Self:
        bank = sections["bank"]
        returns = lines.parse(parse_returns, bank.odds, "bank", "odds")
        if returns < 1:
            raise lines.refuse(("bank", "odds"), "A win must at least give the fee back.")
        if (ties := plain(bank.ties)) not in ("push", "lose"):
            raise lines.refuse(("bank", "ties"), "This must be 'push' or 'lose'.")
        return cls(returns, bank.head_start, ties_push=ties == "push")

    def to_document(self) -> dict[str, Any]:
        odds, ties = returns_wording(self.returns), "push" if self.ties_push else "lose"
        return {"bank": {"odds": odds, "head_start": self.head_start, "ties": ties}}

    def returns_against(self, total: int, bank_total: int) -> Fraction:
        lead = total - bank_total - self.head_start
        if lead > 0:
            return self.returns
        return Fraction(1 if lead == 0 and self.ties_push else 0)

    def payouts(self, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
        if bank is None:
            raise ValueError("A game against the bank cannot be paid without the bank's sheet.")
        return [floor(fee * self.returns_against(sheet.total, bank.total)) for fee, sheet in stakes]

    def worst_case(self, rules: HouseRules) -> Fraction:
        lowest = 0 if rules.fixed_order else _LOWEST_BANK_TOTAL
        return self.returns_against(rules.highest_total, lowest)

    def sentences(self) -> Iterator[str]:
        yield f"Beating the bank pays {returns_wording(self.returns)}."
        tie = "gives the fee back" if self.ties_push else "loses"
        yield f"The bank has a head start of {self.head_start}, and a tie {tie}."
