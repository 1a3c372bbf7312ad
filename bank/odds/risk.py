"""What a table could do to the house's chips, if everyone plays their best."""

from dataclasses import dataclass
from math import ceil, floor, log, log1p, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bank.odds.limits import MAX_CHIPS
from bank.odds.model import Odds
from bank.odds.solver import best_outlook, price
from bank.odds.solver.pricing import LEAST_USUAL_RETURN, MOST_USUAL_RETURN
from bank.refusals import BadOdds

MOST_GAMES = 10_000
_MOST_NIGHTS = 20_000
_GAMES_SIMULATED = 10_000_000
_GAMES_AT_ONCE = 100_000
# A jackpot that is rarer than this has no typical size.
_ALL_BUT_NEVER = 1e-6


class End(NamedTuple):
    returns: float
    where: str
    """Words such as " at the smallest fee of 5", or none if every fee returns alike."""


class JackpotLife(NamedTuple):
    """For players who pay the smallest fee, and play for the jackpot's start."""

    chance: float
    average: int | None
    """The prize when it falls. None if it all but never does."""
    large: int | None
    """One jackpot in ten grows to this or more."""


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


def ends(odds: Odds) -> list[End]:
    """The return at the smallest fee, and at the largest if that differs."""
    priced = price(odds)
    if priced.best_return == priced.lowest_return:
        return [End(priced.best_return, "")]
    return [
        End(priced.best_return, f" at the smallest fee of {odds.min_fee:,}"),
        End(priced.lowest_return, f" at the largest fee of {odds.max_fee:,}"),
    ]


def risky_ends(odds: Odds) -> list[End]:
    """Those outside 75% to 100%."""
    if not price(odds).is_risky:
        return []
    return [end for end in ends(odds) if not LEAST_USUAL_RETURN <= end.returns <= MOST_USUAL_RETURN]


def jackpot_life(odds: Odds) -> JackpotLife | None:
    jackpot, best = odds.terms.jackpot, price(odds).best
    if jackpot is None or best is None:
        return None
    if (chance := best.jackpot_chance) < _ALL_BUT_NEVER:
        return JackpotLife(chance, None, None)
    long_wait = ceil(log(0.1) / log1p(-chance)) if chance < 1 else 1
    average = jackpot.start + round(jackpot.per_game / chance)
    return JackpotLife(chance, average, jackpot.start + jackpot.per_game * long_wait)


def night_risk(odds: Odds, bankroll: int, fee: int, games: int, seed: int = 0) -> NightRisk:
    """The house runs dry when what it has left cannot meet the next game's reserve.

    A pot has two players in every game, since more would pay more rake."""
    odds.require_fee(fee)
    if not 1 <= games <= MOST_GAMES:
        raise BadOdds(f"A night has from 1 to {MOST_GAMES:,} games.", field="games")
    if not 0 <= bankroll <= MAX_CHIPS:
        raise BadOdds(f"The bankroll is from 0 to {MAX_CHIPS:,} chips.", field="bankroll")
    gains, chances, reserve, worst = _one_game(odds, fee)
    mean = float(gains @ chances)
    variance = float((gains - mean) ** 2 @ chances)
    results, lengths = _simulate(gains, chances, games, bankroll - reserve, seed)
    cut_short = lengths[lengths < games]
    low, median, high = map(int, np.percentile(results, (5, 50, 95), method="nearest"))
    return NightRisk(
        expected=games * mean,
        deviation=sqrt(games * variance),
        worst=games * worst,
        covered=bankroll // reserve if reserve else None,
        low=low,
        median=median,
        high=high,
        losing_chance=float(np.mean(results < 0)),
        dry_chance=len(cut_short) / len(results),
        dry_after=int(np.median(cut_short)) if len(cut_short) else None,
        nights=len(results),
    )


def _one_game(odds: Odds, fee: int) -> tuple[NDArray[np.int64], NDArray[np.float64], int, int]:
    """What the house may gain, the chance of each, what it sets aside, and its worst result."""
    terms = odds.terms
    if outlook := best_outlook(odds, fee):
        kept = fee - outlook.into_jackpot
        gains = np.array([kept - floor(fee * returns) for returns, _ in outlook.payouts], np.int64)
        chances = np.array([chance for _, chance in outlook.payouts])
        return gains, chances / chances.sum(), odds.reserve(fee), kept - odds.largest_payout(fee)
    if not terms.added:
        raise BadOdds("The house risks nothing on this pot, since players pay each other.")
    gain = terms.rake_from(fee * terms.fewest_players) - terms.added
    return np.array([gain], np.int64), np.ones(1), terms.added, gain


def _simulate(
    gains: NDArray[np.int64], chances: NDArray[np.float64], games: int, spare: int, seed: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each night's result, and its number of games. Play stops once more than `spare` is lost."""
    # The limits on fees, odds and games keep every sum within 64 bits.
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
