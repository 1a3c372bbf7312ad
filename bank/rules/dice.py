"""Dice as they lie on the table."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, Self

from bank.refusals import BadDice

FACES = range(1, 7)
DICE_IN_HAND = 5
THROWS_IN_A_FRAME = 3


class Dice(tuple[int, ...]):
    """The faces showing, in the order in which they fell."""

    __slots__ = ()

    @classmethod
    def of(cls, *faces: int) -> Self:
        for face in faces:
            if type(face) is not int or face not in FACES:
                raise BadDice(f"A die shows 1 to 6, not {face!r}.")
        return cls(faces)


class Straights(NamedTuple):
    """How H is made. The solver's tables for H are worked out from this alone."""

    hands: frozenset[frozenset[int]]
    holding: bool = True
    """Whether dice may be set aside on the way."""

    def are_made_by(self, faces: Iterable[int]) -> bool:
        return frozenset(faces) in self.hands

    def can_grow_from(self, faces: tuple[int, ...]) -> bool:
        return len(set(faces)) == len(faces) and any(hand.issuperset(faces) for hand in self.hands)


TRADITIONAL = ("1-2-3-4-5", "2-3-4-5-6")
OTHER_STRAIGHTS = ("1-2-3-4-6", "1-2-3-5-6", "1-2-4-5-6", "1-3-4-5-6")


@cache
def straights_with(extra: tuple[str, ...], holding: bool) -> Straights:
    hands = (frozenset(map(int, hand.split("-"))) for hand in TRADITIONAL + extra)
    return Straights(frozenset(hands), holding)
