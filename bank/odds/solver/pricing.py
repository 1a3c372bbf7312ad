"""What a set of odds costs the bank."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from bank.odds.kinds import Pot
from bank.odds.kinds.terms import Band, Terms
from bank.odds.model import Odds
from bank.odds.solver.outlook import Outlook, outlook
from bank.odds.solver.policy import frame_endings
from bank.odds.solver.rounding import least_favourable_fee
from bank.odds.solver.sheets import Floats
from bank.odds.solver.solutions import best_play, score_play
from bank.odds.solver.spread import spread
from bank.rules import HouseRules

LEAST_USUAL_RETURN = 0.75
MOST_USUAL_RETURN = 1.0
# A table that always pushes must not be called risky for an error in the last binary digit.
_NOISE = 1e-12


@dataclass(frozen=True)
class Price:
    best_return: float
    """For a pot, 1 less the rake."""
    best: Outlook | None
    score_play: Outlook | None
    worst_case: Fraction
    rounded_return: float
    """Best play's return in whole chips, at the least favourable fee."""
    least_favourable_fee: int
    bands: tuple[Band, ...] = ()

    @property
    def is_risky(self) -> bool:
        return not LEAST_USUAL_RETURN - _NOISE <= self.best_return <= MOST_USUAL_RETURN + _NOISE

    def to_json(self) -> dict[str, Any]:
        figures: dict[str, Any] = {
            "best_return": self.best_return,
            "worst_case": _number(self.worst_case),
            "rounded_return": self.rounded_return,
            "least_favourable_fee": self.least_favourable_fee,
        }
        if self.best is None or self.score_play is None:
            return figures | {"bands": []}
        return figures | {
            "score_play_return": self.score_play.returns,
            "win_chance": self.best.win_chance,
            "standard_deviation": self.best.deviation,
            "bands": [
                {"low": band.low, "high": band.high, "returns": _number(band.returns), "chance": p}
                for band, p in zip(self.bands, self.best.band_chances, strict=True)
            ],
            "totals": list(self.best.totals),
        }


def best_return(odds: Odds) -> float:
    """The return under best play alone, which takes a fraction of the work of `price`."""
    if isinstance(odds.terms, Pot):
        return float(1 - odds.terms.rake)
    return best_play(odds.terms, odds.rules).at_the_start


@lru_cache(maxsize=32)
def price(odds: Odds) -> Price:
    terms = odds.terms
    if terms.is_among_players:
        returns = best_return(odds)
        return Price(returns, None, None, odds.worst_case, returns, odds.min_fee)
    best, by_score = _outlooks(terms, odds.rules)
    fee = least_favourable_fee(best.payouts, odds.min_fee, odds.max_fee)
    return Price(
        best_return=best_return(odds),
        best=best,
        score_play=by_score,
        worst_case=odds.worst_case,
        rounded_return=best.at_fee(fee)[0] / fee,
        least_favourable_fee=fee,
        bands=terms.bands,
    )


@lru_cache(maxsize=16)
def _outlooks(terms: Terms, rules: HouseRules) -> tuple[Outlook, Outlook]:
    solution = best_play(terms, rules)
    sheets = spread(
        partial(frame_endings, solution),
        rules,
        hooligans=bool(solution.prizes.hooligan_bonus),
        fives=bool(solution.prizes.five_bonus),
    )
    return outlook(terms, rules, sheets), outlook(terms, rules, _score_play_sheets(rules))


@lru_cache(maxsize=32)
def _score_play_sheets(rules: HouseRules) -> Floats:
    # Score play chooses alike at every total, which a ceiling of 0 says.
    way = partial(frame_endings, score_play(rules)._replace(ceiling=0))
    return spread(way, rules, hooligans=True, fives=True)


def _number(value: Fraction) -> int | float:
    return value.numerator if value.denominator == 1 else float(value)
