"""The odds of a season's final."""

from bank.odds.kinds.pot import Pot
from bank.odds.model import Odds


def winner_takes_all(name: str, fee: int, added: int) -> Odds:
    return Odds(name, Pot(split=(100,), added=added), min_fee=fee, max_fee=fee)
