"""The most that one chip of fee can cost the house, over the sheets that can really occur."""

from fractions import Fraction
from functools import cache, lru_cache

from bank.odds.kinds.terms import BeatTheBank, PayTable, Pot, Terms
from bank.rules import HouseRules, Point
from bank.rules.dice import DICE_IN_HAND, FACES

# Free to choose, the bank must take something from its first throw: at the least, a pair of 1s.
_LOWEST_BANK_TOTAL = 2


@lru_cache(maxsize=256)
def worst_case(terms: Terms, rules: HouseRules) -> Fraction:
    most_fives = _most_fives_by_total(rules.most_in_a_frame)
    hooligan = rules.score(Point.H, 1)
    match terms:
        case PayTable():
            return max(
                terms.returns_at(total + hooligan * made, made, fives)
                for total, fives in most_fives.items()
                for made in (False, True)
            )
        case BeatTheBank():
            lowest = 0 if rules.fixed_order else _LOWEST_BANK_TOTAL
            return terms.returns_against(max(most_fives) + hooligan, lowest)
        case Pot():
            # The players pay each other, so no more goes out than came in.
            return Fraction(1)


@cache
def _most_fives_by_total(most_in_a_frame: int) -> dict[int, int]:
    """Every total that the six numbers can make, and the most fives that it can hold."""
    best = {0: 0}
    for number in FACES:
        before, best = best, {}
        for total, fives in before.items():
            for count in range(most_in_a_frame + 1):
                reached = total + number * count
                best[reached] = max(best.get(reached, 0), fives + (count >= DICE_IN_HAND))
    return best
