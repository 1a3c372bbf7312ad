"""From stored moves to the rules engine's view of them. These caches hold only what follows from
rows: without them, every move and every page would replay each sheet from its start."""

from functools import lru_cache

from bank.fairness import DiceSource
from bank.rules import HouseRules, Play, parse_move

# One object for a game, since it is a key of `replayed`.
dice_source = lru_cache(maxsize=512)(DiceSource)


@lru_cache(maxsize=8192)
def replayed(rules: HouseRules, source: DiceSource, seat: int, moves: tuple[str, ...]) -> Play:
    """A seat that has not moved is not replayed, and one that has costs only its new moves."""
    if not moves:
        return Play.start(rules)
    earlier = replayed(rules, source, seat, moves[:-1])
    return earlier.move(parse_move(moves[-1]), source.roll_for(seat))
