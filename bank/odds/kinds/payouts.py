"""From finished sheets to whole chips. Each payout is exact until it is rounded down, once."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from math import floor

from bank.odds.kinds.terms import BeatTheBank, PayTable, Pot, Terms
from bank.rules import Sheet


@dataclass(frozen=True)
class Stake:
    fee: int
    sheet: Sheet


def settle(terms: Terms, stakes: Sequence[Stake], bank: Sheet | None) -> list[int]:
    match terms:
        case PayTable():
            return [floor(stake.fee * terms.returns_for(stake.sheet)) for stake in stakes]
        case BeatTheBank():
            if bank is None:
                raise ValueError("A game against the bank cannot be paid without the bank's sheet.")
            return [
                floor(stake.fee * terms.returns_against(stake.sheet.total, bank.total))
                for stake in stakes
            ]
        case Pot():
            pot = sum(stake.fee for stake in stakes)
            totals = [stake.sheet.total for stake in stakes]
            return _share_out(pot - terms.rake_from(pot), terms.split, totals)


def _share_out(prize: int, split: Sequence[int], totals: Sequence[int]) -> list[int]:
    # The sort is stable, so tied players stay in order of play.
    ranking = sorted(range(len(totals)), key=lambda player: -totals[player])
    places = split[: len(totals)]
    payouts = [0] * len(totals)
    winners: list[int] = []
    for _, group in groupby(ranking, key=lambda player: totals[player]):
        tied = list(group)
        pooled = sum(places[len(winners) : len(winners) + len(tied)])
        if not pooled:
            break
        share = floor(prize * Fraction(pooled, sum(places) * len(tied)))
        for player in tied:
            payouts[player] = share
        winners += tied
    # Each winner lost less than a chip to rounding, so one pass hands out all that is left.
    for player in winners[: prize - sum(payouts)]:
        payouts[player] += 1
    return payouts
