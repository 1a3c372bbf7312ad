"""What one night at a table could do to the house's chips, if everyone plays their best."""

from dataclasses import dataclass
from math import floor, sqrt

import numpy as np
from numpy.typing import NDArray

from bank.odds.limits import MAX_CHIPS
from bank.odds.model import Odds
from bank.odds.solver import Outlook, best_outlook
from bank.refusals import BadOdds

MOST_GAMES = 10_000
_MOST_NIGHTS = 20_000
_GAMES_SIMULATED = 10_000_000
_GAMES_AT_ONCE = 100_000


@dataclass(frozen=True)
class NightRisk:
    """Results are the house's, in chips: a loss is negative."""

    # Exact, were every game played.
    expected: float
    deviation: float
    worst: int
    covered: int | None
    # Simulated. A night ends early if the house runs dry.
    low: int
    median: int
    high: int
    losing_chance: float
    dry_chance: float
    # How many games the middle one of the dry nights lasted.
    dry_after: int | None
    nights: int


def night_risk(odds: Odds, bankroll: int, fee: int, games: int, seed: int = 0) -> NightRisk:
    """The house runs dry when what it has left cannot meet the next game's reserve."""
    odds.require_fee(fee)
    if not 1 <= games <= MOST_GAMES:
        raise BadOdds(f"A night has from 1 to {MOST_GAMES:,} games.", field="games")
    if not 0 <= bankroll <= MAX_CHIPS:
        raise BadOdds(f"The bankroll is from 0 to {MAX_CHIPS:,} chips.", field="bankroll")
    outlook = best_outlook(odds, fee)
    if outlook is None:
        raise BadOdds("The house risks nothing on a pot, since players pay each other.")
    mean, variance = outlook.at_fee(fee)
    results, lengths = _simulate(outlook, fee, games, bankroll - odds.reserve(fee), seed)
    cut_short = lengths[lengths < games]
    low, median, high = map(int, np.percentile(results, (5, 50, 95), method="nearest"))
    return NightRisk(
        expected=games * (fee - mean),
        deviation=sqrt(games * variance),
        worst=games * (fee - outlook.into_jackpot - odds.largest_payout(fee)),
        covered=odds.players_covered(bankroll, fee),
        low=low,
        median=median,
        high=high,
        losing_chance=float(np.mean(results < 0)),
        dry_chance=len(cut_short) / len(results),
        dry_after=int(np.median(cut_short)) if len(cut_short) else None,
        nights=len(results),
    )


def _simulate(
    outlook: Outlook, fee: int, games: int, spare: int, seed: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each night's result, and its number of games. Play stops once more than `spare` is lost."""
    # The limits on fees, odds and games keep every sum within 64 bits.
    kept = fee - outlook.into_jackpot
    gains = np.array([kept - floor(fee * returns) for returns, _ in outlook.payouts], np.int64)
    chances = np.array([chance for _, chance in outlook.payouts])
    chances /= chances.sum()
    generator = np.random.default_rng(seed)
    nights = min(_MOST_NIGHTS, _GAMES_SIMULATED // games)
    batch = _GAMES_AT_ONCE // games
    results, lengths = np.empty((2, nights), np.int64)
    for done in range(0, nights, batch):
        size = (min(batch, nights - done), games)
        drawn = generator.choice(gains, size, p=chances)
        before = drawn.cumsum(axis=1) - drawn
        played = np.logical_and.accumulate(before >= -spare, axis=1)
        results[done : done + batch] = drawn.sum(axis=1, where=played)
        lengths[done : done + batch] = played.sum(axis=1)
    return results, lengths
