"""Fitting bonuses and a jackpot, when the other prizes cannot meet the target alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from bank.odds.fitting.target import SCALES, Target
from bank.odds.kinds.terms import Terms
from bank.odds.round_odds import ROUND_NUMBERS, nearest, share_ladder

_BONUSES = ("hooligan_bonus", "five_bonus")
_JACKPOT_CHIPS = ("start", "per_game")

Amount = Fraction | int


def with_other_extras(target: Target) -> Iterator[Terms]:
    """Scale them all alike, then let each in turn take up what is left."""
    terms = target.odds.terms
    shares = share_ladder(target.odds.min_fee)
    extras: dict[str, tuple[Amount, Sequence[Amount]]] = {
        name: (amount, ladder)
        for owner, names, ladder in (
            (terms, _BONUSES, shares),
            (terms.jackpot, _JACKPOT_CHIPS, ROUND_NUMBERS),
        )
        for name in names
        if owner and (amount := getattr(owner, name))
    }

    def scaled(scale: float) -> Terms:
        changed = terms
        for name, (amount, ladder) in extras.items():
            changed = _with(changed, name, ladder[nearest(ladder, float(amount) * scale)])
        return changed

    base = scaled(target.most_generous(SCALES, scaled))
    for name, (_, ladder) in extras.items():
        paying = partial(_with, base, name)
        yield paying(target.most_generous(ladder, paying))


def _with(terms: Any, name: str, amount: Amount) -> Terms:
    changes = {name: amount}
    if name in _JACKPOT_CHIPS:
        changes = {"jackpot": replace(terms.jackpot, **changes)}
    changed: Terms = replace(terms, **changes)
    return changed
