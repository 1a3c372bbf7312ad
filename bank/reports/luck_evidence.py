"""How strongly a player's results speak against luck. docs/fairness.md explains the method.

An imaginary onlooker spreads one chip over several bets on the player, and lets each ride from
game to game. No bet gains on average, however an honest player plays, so the chip ever grows to x
with a chance of at most 1/x (Ville's inequality). A player's evidence is the logarithm of x.
"""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bank.odds import Odds
from bank.odds.solver import most_growth

# The most often that luck alone may have anyone in a club marked.
FALSE_ALARM = 0.01
# Bets on totals, by whether the lowest wins. The gentlest finds a small edge over many games.
SLOPES = {False: (0.03, 0.08, 0.14), True: (-0.08, -0.2, -0.35)}
# Bets on payouts: the share of the onlooker's chips that is staked beside the player's fee.
STAKES = (0.2, 0.9)
BETS = len(SLOPES[False]) + len(STAKES)


class Sheets(NamedTuple):
    """One player's sheets of one night that were alike in odds, fee and payout."""

    account: int
    night: int
    odds_id: int
    fee: int
    payout: int
    games: int
    points: int


class Offer(NamedTuple):
    odds: Odds
    # No way of playing averages more for a chip. None where payouts are not bet on.
    most_return: float | None


class Evidence(NamedTuple):
    account: int
    strength: float
    # What the bet that did best was on, and how many of the player's latest games it covers.
    is_of_totals: bool
    games: int


def enough_to_mark(players: int) -> float:
    """Each player who is looked at is another chance of a false alarm."""
    return log(players / FALSE_ALARM)


def weigh(sheets: NDArray[np.int64], offers: Mapping[int, Offer]) -> list[Evidence]:
    """Each row has the fields of `Sheets`. The strongest evidence comes first."""
    if not len(sheets):
        return []
    account, night, *_ = sheets.T
    account, night, odds_id, fee, payout, games, points = sheets[np.lexsort((night, account))].T
    gains = _gains(offers, odds_id, payout / fee, games, points)
    nights = _starts(account, night)
    firsts = _starts(account[nights])
    counts = np.diff(firsts, append=len(nights))
    # Bets begin afresh on each of a player's nights, so that an honest past hides nothing.
    begins, ends = nights, np.repeat(np.append(nights[firsts][1:], len(account)), counts)
    nth = np.arange(len(nights)) - np.repeat(firsts, counts) + 1
    wealth = _sums(gains, begins, ends) + np.log(_share(nth))[:, None]
    by_night = np.logaddexp.reduce(wealth, axis=1)
    best = np.lexsort((-by_night, account[nights]))[firsts]
    found = map(
        Evidence,
        account[nights[firsts]].tolist(),
        np.logaddexp.reduceat(by_night, firsts).tolist(),
        (wealth[best].argmax(axis=1) < len(SLOPES[False])).tolist(),
        _sums(games, begins[best], ends[best]).tolist(),
    )
    return sorted(found, key=lambda each: -each.strength)


def average_in_reach(games: Sequence[tuple[Odds, int]], lowest_wins: bool, players: int) -> float:
    """Beyond this average total, so many games at these odds are enough to mark a player."""
    needed = enough_to_mark(players) - log(_share(np.array(1)))
    limits = [
        (needed + sum(count * most_growth(odds.rules, slope) for odds, count in games)) / slope
        for slope in SLOPES[lowest_wins]
    ]
    return (max(0, *limits) if lowest_wins else min(limits)) / sum(count for _, count in games)


def _share(nth: NDArray[np.int64]) -> NDArray[np.float64]:
    """Of the chip, for each bet that begins on a player's nth night. They all add up to one."""
    return 1 / (nth * (nth + 1) * BETS)


def _gains(
    offers: Mapping[int, Offer],
    odds_id: NDArray[np.int64],
    returned: NDArray[np.float64],
    games: NDArray[np.int64],
    points: NDArray[np.int64],
) -> NDArray[np.float64]:
    """The logarithm of what each bet (columns) was multiplied by."""
    ids, which = np.unique(odds_id, return_inverse=True)
    used = [offers[each] for each in ids.tolist()]
    slopes = np.array([SLOPES[odds.terms.lowest_wins] for odds, _ in used])
    growth = np.array(
        [[most_growth(odds.rules, s) for s in SLOPES[odds.terms.lowest_wins]] for odds, _ in used]
    )
    on_totals = slopes[which] * points[:, None] - growth[which] * games[:, None]
    most = np.array([offer.most_return or 0.0 for offer in used])[which]
    fair = np.divide(returned, most, out=np.ones_like(returned), where=most > 0)
    return np.hstack((on_totals, np.log1p(np.outer(fair - 1, STAKES)) * games[:, None]))


def _starts(*columns: NDArray[np.int64]) -> NDArray[np.intp]:
    """Where each run of like rows begins."""
    return np.flatnonzero(np.diff(columns, prepend=-1).any(axis=0))


def _sums(
    rows: NDArray[np.float64 | np.int64], begins: NDArray[np.intp], ends: NDArray[np.intp]
) -> NDArray[np.float64 | np.int64]:
    so_far = np.insert(rows.cumsum(axis=0), 0, 0, axis=0)
    return np.asarray(so_far[ends] - so_far[begins])
