"""Each player's total is looked up in a table of bands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import Any, ClassVar, Self

from bank.odds.kinds.bonuses import (
    BonusSection,
    bonus_document,
    bonus_sentences,
    read_bonuses,
    richest_sheets,
)
from bank.odds.kinds.terms import Kind, Stake, Terms
from bank.odds.kinds.totals import Band, Jackpot, overlaps
from bank.odds.limits import MAX_BANDS
from bank.odds.reading.problems import KeyLines, Problems
from bank.odds.reading.section import Prize, Section, Spelling
from bank.odds.reading.spelling import parse_prize, parse_totals
from bank.odds.wording import excerpt
from bank.rules import HouseRules, Sheet
from bank.words import _


class JackpotSection(Section):
    total: Spelling
    start: Prize = 0
    per_game: Prize = 0


@dataclass(frozen=True)
class PayTable(Terms):
    """Bands stand lowest first and never overlap."""

    kind = Kind.PAY_TABLE
    title = _("Pay table")
    sections: ClassVar = {
        "pays": dict[str, Spelling],
        "bonus": BonusSection,
        "jackpot": JackpotSection,
    }
    main_sections = ("pays", "bonus", "jackpot")

    bands: tuple[Band, ...]
    hooligan_bonus: Fraction = Fraction(0)
    five_bonus: Fraction = Fraction(0)
    max_prize: int | None = None
    jackpot: Jackpot | None = None

    @classmethod
    def read(cls, sections: dict[str, Any], lines: KeyLines) -> Self:
        bands = _read_bands(sections.get("pays", {}), lines)
        jackpot = _read_jackpot(sections["jackpot"], lines) if "jackpot" in sections else None
        table = cls(bands, *read_bonuses(sections, lines), jackpot=jackpot)
        if not (bands or table.hooligan_bonus or table.five_bonus or jackpot):
            example = '"75-84" = "evens"' if lines.names_keys else "75-84 at evens"
            raise lines.refuse(("pays",), f"Add at least one band, like {example}.")
        return table

    def to_document(self) -> dict[str, Any]:
        pays = {band.totals: band.wording for band in self.bands}
        document = {"pays": pays} | bonus_document(self)
        if jackpot := self.jackpot:
            chips = {"start": jackpot.start, "per_game": jackpot.per_game}
            document["jackpot"] = {"total": jackpot.totals} | chips
        return document

    def returns_for(self, sheet: Sheet, fee: int) -> Fraction:
        return self.returns_at(sheet.total, sheet.made_hooligan, sheet.fives, fee)

    def payouts(self, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
        return [floor(fee * self.returns_for(sheet, fee)) for fee, sheet in stakes]

    def worst_case(self, rules: HouseRules, fee: int) -> Fraction:
        jackpot = self.jackpot
        return max(
            self.returns_at(total, made, fives, fee)
            + (Fraction(jackpot.start, fee) if jackpot and jackpot.covers(total) else 0)
            for total, made, fives in richest_sheets(rules)
        )

    def sentences(self) -> Iterator[str]:
        yield from bonus_sentences(self)
        if self.max_prize:
            yield f"No band pays more than {self.max_prize:,} chips."
        if jackpot := self.jackpot:
            yield (
                f"A total of {jackpot.totals} wins the jackpot as well. It starts at "
                f"{jackpot.start:,}, and grows by {jackpot.per_game:,} with each player's game."
            )


def _read_jackpot(section: JackpotSection, lines: KeyLines) -> Jackpot:
    low, high = lines.parse(parse_totals, section.total, "jackpot", "total")
    if not (section.start or section.per_game):
        problem = "A jackpot needs chips to start with, or chips from each game, or both."
        raise lines.refuse(("jackpot", "start"), problem)
    return Jackpot(low, high, section.start, section.per_game)


def _read_bands(pays: dict[str, str], lines: KeyLines) -> tuple[Band, ...]:
    if len(pays) > MAX_BANDS:
        raise lines.refuse(("pays",), f"A pay table may have at most {MAX_BANDS} bands.")
    spans, prizes, problems = {}, {}, Problems()
    for totals, odds in pays.items():
        with problems.noting():
            spans[totals] = lines.parse(parse_totals, totals, "pays", totals)
        with problems.noting():
            prizes[totals] = lines.parse(parse_prize, odds, "pays", totals)
    for first, second, total in overlaps((span, key) for key, span in spans.items()):
        bands = f"'{excerpt(first)}' and '{excerpt(second)}'"
        problem = f"{bands} both cover {total}. Bands may not overlap."
        problems.append(lines.refuse_bands(first, second, problem))
    problems.refuse_any()
    return tuple(
        Band(*spans[key], *prizes[key]) for key in sorted(spans, key=lambda k: spans[k][0])
    )
