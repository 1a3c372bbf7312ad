"""Dice as they lie on the table."""

from collections.abc import Iterable
from typing import Self

from bank.refusals import BadDice

FACES = range(1, 7)
DICE_IN_HAND = 5
THROWS_IN_A_FRAME = 3

_STRAIGHTS = ({1, 2, 3, 4, 5}, {2, 3, 4, 5, 6})


class Dice(tuple[int, ...]):
    """The faces showing, in the order in which they fell."""

    __slots__ = ()

    @classmethod
    def of(cls, *faces: int) -> Self:
        for face in faces:
            if type(face) is not int or face not in FACES:
                raise BadDice(f"A die shows 1 to 6, not {face!r}.")
        return cls(faces)


def is_straight(faces: Iterable[int]) -> bool:
    return set(faces) in _STRAIGHTS


def fits_a_straight(faces: tuple[int, ...]) -> bool:
    """Whether more dice could make a straight of these."""
    return len(set(faces)) == len(faces) and not (1 in faces and 6 in faces)
