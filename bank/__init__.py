"""Hooligan Bank: a banker-run dice service.

The names exported here, the rules and the solver, are all that may be imported, and they keep
working from release to release. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bank.odds import Odds, read_odds
    from bank.odds.solver import advise, best_move, price
    from bank.refusals import Refusal
    from bank.rules import Dice, Frame, HouseRules, Play, Point, Sheet, parse_move

__all__ = [
    "Dice",
    "Frame",
    "HouseRules",
    "Odds",
    "Play",
    "Point",
    "Refusal",
    "Sheet",
    "advise",
    "best_move",
    "parse_move",
    "price",
    "read_odds",
]


def __getattr__(name: str) -> object:
    """Loaded on first use, so that the command line starts without NumPy."""
    if name in __all__:
        for home in ("refusals", "rules", "odds", "odds.solver"):
            if hasattr(module := import_module(f"bank.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'bank' has no attribute {name!r}")
