"""Each player's chance of coming first, if all play on for the best average total."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.polynomial.legendre import leggauss

from bank.odds.kinds.terms import Terms
from bank.odds.solver.induction import Prizes, Solution, solve
from bank.odds.solver.policy import frame_endings
from bank.odds.solver.sheets import (
    BIT,
    NONE_OPEN,
    SHEETS,
    Floats,
    bits_of,
    count_of_totals,
    scores,
)
from bank.rules import HouseRules, Sheet

_TABLES_KEPT = 8


def winning_chances(terms: Terms, sheets: Sequence[Sheet]) -> tuple[float, ...]:
    """Those who tie for first share the win equally, so the chances add up to one."""
    positions = tuple((bits_of(sheet.open_points), sheet.total) for sheet in sheets)
    return _chances(terms, sheets[0].rules, positions)


@lru_cache(maxsize=128)
def _chances(
    terms: Terms, rules: HouseRules, positions: tuple[tuple[int, int], ...]
) -> tuple[float, ...]:
    finals = [np.roll(_still_to_score(terms, rules, sheet), total) for sheet, total in positions]
    level = np.array(finals)[:, _merits(terms, rules).argsort()]
    behind = level.cumsum(axis=1) - level
    # Sharing a tie is like drawing lots: each player draws a number from 0 to 1, and the highest
    # wins. The chance of beating everyone is a polynomial in one's lot, so its average is exact.
    chances = np.zeros(len(positions))
    for lot, weight in _lots(len(positions)):
        beaten = behind + lot * level
        own_part = np.divide(level, beaten, out=np.zeros_like(level), where=beaten > 0)
        chances += weight * (own_part * beaten.prod(axis=0)).sum(axis=1)
    return tuple(chances.tolist())


@cache
def _lots(players: int) -> list[tuple[float, float]]:
    """The points and weights of Gauss-Legendre quadrature, from 0 to 1."""
    points, weights = leggauss(players // 2 + 1)
    return list(zip(((points + 1) / 2).tolist(), (weights / 2).tolist(), strict=True))


@lru_cache(maxsize=_TABLES_KEPT * SHEETS)
def _still_to_score(terms: Terms, rules: HouseRules, sheet: int) -> Floats:
    """The chance that the open points add each amount. The total so far changes no choice."""
    chances = np.zeros(count_of_totals(rules))
    if sheet == NONE_OPEN:
        chances[0] = 1
        return chances
    endings = frame_endings(_play_for_merit(terms, rules), sheet, np.zeros(1, np.intp))
    for point, by_count in endings.items():
        frame = np.bincount(scores(rules)[point], by_count[:, 0])
        later = _still_to_score(terms, rules, sheet ^ BIT[point])
        chances += np.convolve(frame, later)[: len(chances)]
    return chances


@lru_cache(maxsize=_TABLES_KEPT)
def _play_for_merit(terms: Terms, rules: HouseRules) -> Solution:
    merits = _merits(terms, rules)
    return solve(Prizes(merits - merits.min()), rules)


def _merits(terms: Terms, rules: HouseRules) -> Floats:
    return np.array([terms.merit(total) for total in range(count_of_totals(rules))], np.float64)
