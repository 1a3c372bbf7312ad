"""Each player's total is looked up in a table of bands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import floor
from typing import Any, ClassVar, Self

from bank.odds.kinds.terms import Band, Kind, Stake, Terms
from bank.odds.limits import MAX_BANDS
from bank.odds.reading.key_lines import KeyLines
from bank.odds.reading.section import Section, Spelling
from bank.odds.reading.spelling import parse_returns, parse_share, parse_totals
from bank.odds.wording import excerpt, share_wording
from bank.rules import HouseRules, Sheet
from bank.rules.dice import DICE_IN_HAND, FACES


class BonusSection(Section):
    hooligan: Spelling = "0%"
    five: Spelling = "0%"


@dataclass(frozen=True)
class PayTable(Terms):
    """Bands stand lowest first and never overlap."""

    kind = Kind.PAY_TABLE
    title = "Pay table"
    sections: ClassVar = {"pays": dict[str, Spelling], "bonus": BonusSection}

    bands: tuple[Band, ...]
    hooligan_bonus: Fraction = Fraction(0)
    five_bonus: Fraction = Fraction(0)

    @classmethod
    def read(cls, sections: dict[str, Any], lines: KeyLines) -> Self:
        bonus = sections.get("bonus", BonusSection())
        table = cls(
            _read_bands(sections["pays"], lines),
            lines.parse(parse_share, bonus.hooligan, "bonus", "hooligan"),
            lines.parse(parse_share, bonus.five, "bonus", "five"),
        )
        if not (table.bands or table.hooligan_bonus or table.five_bonus):
            example = '"75-84" = "evens"' if lines.names_keys else "75-84 at evens"
            raise lines.refuse(("pays",), f"Add at least one band, like {example}.")
        return table

    def to_document(self) -> dict[str, Any]:
        pays = {band.totals: band.wording for band in self.bands}
        shares = {"hooligan": self.hooligan_bonus, "five": self.five_bonus}
        bonus = {key: share_wording(share) for key, share in shares.items() if share}
        return {"pays": pays, "bonus": bonus} if bonus else {"pays": pays}

    def returns_for(self, sheet: Sheet) -> Fraction:
        return self.returns_at(sheet.total, sheet.made_hooligan, sheet.fives)

    def payouts(self, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
        return [floor(fee * self.returns_for(sheet)) for fee, sheet in stakes]

    def worst_case(self, rules: HouseRules) -> Fraction:
        return max(
            self.returns_at(total + rules.hooligan_points * made, made, fives)
            for total, fives in _most_fives_by_total(rules.most_in_a_frame).items()
            for made in (False, True)
        )

    def sentences(self) -> Iterator[str]:
        if self.hooligan_bonus:
            yield f"Making H adds {share_wording(self.hooligan_bonus)} of the fee."
        if self.five_bonus:
            yield f"Each frame of five or more adds {share_wording(self.five_bonus)} of the fee."


def _read_bands(pays: dict[str, str], lines: KeyLines) -> tuple[Band, ...]:
    if len(pays) > MAX_BANDS:
        raise lines.refuse(("pays",), f"A pay table may have at most {MAX_BANDS} bands.")
    typed = []
    for totals, odds in pays.items():
        low, high = lines.parse(parse_totals, totals, "pays", totals)
        typed.append((totals, Band(low, high, lines.parse(parse_returns, odds, "pays", totals))))
    typed.sort(key=lambda row: row[1].low)
    for (first, lower), (second, upper) in pairwise(typed):
        if lower.covers(upper.low):
            bands = f"'{excerpt(first)}' and '{excerpt(second)}'"
            problem = f"{bands} both cover {upper.low}. Bands may not overlap."
            raise lines.refuse_bands(first, second, problem)
    return tuple(band for _, band in typed)


def _most_fives_by_total(most_in_a_frame: int) -> dict[int, int]:
    """Every total that the six numbers can make, and the most fives that it can hold."""
    best = {0: 0}
    for number in FACES:
        before, best = best, {}
        for total, fives in before.items():
            for count in range(most_in_a_frame + 1):
                reached = total + number * count
                best[reached] = max(best.get(reached, 0), fives + (count >= DICE_IN_HAND))
    return best
