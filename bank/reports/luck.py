"""Results beside what luck alone explains.

One top prize in a few games is ordinary, yet lies many standard deviations out, so a normal band
would accuse an honest bank. The band here is Chernoff's bound on the exact distribution, which
holds for a sample of any size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.odds.solver import moments, price
from bank.store.models import FeePrice, Night, OddsVersion, Tally

# The most often that luck alone may carry a result past one end of its band.
FALSE_ALARM = 0.0005


@dataclass(frozen=True)
class Trials:
    """Sheets or dice that are alike. `company` of them at a time may depend on one another."""

    count: int
    outcomes: Sequence[tuple[float, float]]
    company: int = 1


@dataclass(frozen=True)
class Result:
    """Shares: of the fees paid, or of the dice thrown."""

    count: int
    actual: float
    expected: float
    low: float
    high: float


def luck_limit(trials: Sequence[Trials], side: int, false_alarm: float = FALSE_ALARM) -> float:
    """The sum that luck passes, upwards for side 1 and downwards for -1, at most that often."""
    scale = max(abs(value) for each in trials for value, _ in each.outcomes) or 1.0
    slopes = np.geomspace(1e-5, 1e3, 120) / scale
    bound, extreme = np.full_like(slopes, -log(false_alarm)), 0.0
    for each in trials:
        values, chances = np.array([pair for pair in each.outcomes if pair[1] > 0]).T
        # Hölder's inequality covers any dependence within a company.
        terms = np.outer(slopes * each.company, side * values) + np.log(chances)
        bound += each.count / each.company * np.logaddexp.reduce(terms, axis=1)
        extreme += each.count * (side * values).max()
    return side * float(min((bound / slopes).min(), extreme))


def returns_of(session: Session, version: OddsVersion) -> Result | None:
    """None before the first game, and for a pot, which luck cannot move."""
    tallies = session.scalars(select(Tally).where(Tally.odds_id == version.id)).all()
    if not tallies or version.odds.terms.is_among_players:
        return None
    fees = sum(tally.fee * tally.sheets for tally in tallies)
    # Honest players may follow either way of playing, so the band holds both.
    styles = list(zip(*(_trials(session, version, tally) for tally in tallies), strict=True))
    expected = sum(moments(best.outcomes)[0] * best.count for best in styles[0])
    return Result(
        count=sum(tally.sheets for tally in tallies),
        actual=sum(tally.payouts for tally in tallies) / fees,
        expected=expected / fees,
        low=min(luck_limit(style, -1) for style in styles) / fees,
        high=max(luck_limit(style, 1) for style in styles) / fees,
    )


def _trials(session: Session, version: OddsVersion, tally: Tally) -> list[Trials]:
    """Under best play, and then under score play."""
    if version.odds.terms.depends_on_fee:
        stored = session.get_one(FeePrice, (version.id, tally.fee))
        styles = [stored.best, stored.score_play]
    else:
        priced = price(version.odds)
        styles = [each.costs(tally.fee) for each in (priced.best, priced.score_play) if each]
    return [Trials(tally.sheets, costs, tally.company) for costs in styles]


def faces_thrown(session: Session) -> list[Result]:
    counts = [sum(nights) for nights in zip(*session.scalars(select(Night.faces)), strict=True)]
    if not (dice := sum(counts)):
        return []
    trials = [Trials(dice, [(1, 1 / 6), (0, 5 / 6)])]
    # Six faces are six chances of a false alarm.
    low, high = (luck_limit(trials, side, FALSE_ALARM / 6) / dice for side in (-1, 1))
    return [Result(count, count / dice, 1 / 6, low, high) for count in counts]
