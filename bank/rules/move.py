"""The four things that a player can say, and their written form."""

from dataclasses import dataclass
from functools import lru_cache

from bank.refusals import UnknownMove
from bank.rules.dice import DICE_IN_HAND, FACES
from bank.rules.point import POINTS, Point

LONGEST_MOVE = 64
_WRITTEN_FACES = {str(face) for face in FACES}


@dataclass(frozen=True, slots=True)
class Throw:
    """Throw whichever dice are not set aside."""

    def __str__(self) -> str:
        return "throw"


@dataclass(frozen=True, slots=True)
class Pass:
    """Give up the first throw, and throw all five dice again."""

    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True, slots=True)
class Declare:
    """Name the point that this frame is played for."""

    point: Point

    def __str__(self) -> str:
        return f"declare {self.point}"


@dataclass(frozen=True, slots=True)
class Keep:
    """Set aside some of the dice just thrown, or none, towards H."""

    faces: tuple[int, ...]

    def __post_init__(self) -> None:
        # The same dice named in another order are the same move.
        object.__setattr__(self, "faces", tuple(sorted(self.faces)))

    def __str__(self) -> str:
        return f"keep {' '.join(map(str, self.faces)) or 'none'}"


Move = Throw | Pass | Declare | Keep


@lru_cache(maxsize=256)
def parse_move(text: str) -> Move:
    """Read a move as `str` writes it. Whether it is legal is the frame's business."""
    if len(text) > LONGEST_MOVE:
        raise UnknownMove(f"A move is at most {LONGEST_MOVE} characters long.", "move")
    match text.lower().split():
        case ["throw"]:
            return Throw()
        case ["pass"]:
            return Pass()
        case ["declare", point] if point.upper() in POINTS:
            return Declare(Point(point.upper()))
        case ["keep", "none"]:
            return Keep(())
        case ["keep", *faces] if 0 < len(faces) <= DICE_IN_HAND and set(faces) <= _WRITTEN_FACES:
            return Keep(tuple(map(int, faces)))
    raise UnknownMove(
        f"{text!r} is not a move. Moves look like 'throw', 'pass', 'declare 4', 'declare H', "
        "'keep 2 3 5' and 'keep none'.",
        "move",
    )
