"""The moves on offer at each stage of a frame. There are few such lists, so each is made once."""

from functools import cache
from itertools import combinations

from bank.rules.dice import Straights
from bank.rules.move import Declare, Keep, Move, Pass, Throw
from bank.rules.point import POINTS, Point

THROW = Throw()
PASS = Pass()
DECLARE = {point: Declare(point) for point in POINTS}

ONLY_THROW: tuple[Move, ...] = (THROW,)


@cache
def declarations(points: tuple[Point, ...], may_pass: bool) -> tuple[Move, ...]:
    moves = tuple(DECLARE[point] for point in points)
    return (*moves, PASS) if may_pass else moves


@cache
def keeps(straights: Straights, aside: frozenset[int], showing: frozenset[int]) -> tuple[Move, ...]:
    """Every way to add to the dice aside that leaves a straight possible, fewest dice first."""
    return tuple(
        Keep(faces)
        for size in range(len(showing) + 1)
        for faces in combinations(sorted(showing), size)
        if straights.can_grow_from((*aside, *faces))
    )
