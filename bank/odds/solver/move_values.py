"""What each move in one position is worth, leaving out the bonuses already earned."""

from functools import cached_property

from bank.odds.solver.choosing import ending_values, ties_with
from bank.odds.solver.declarations import declarations
from bank.odds.solver.hooligan_chances import Aim, hooligan_chance, shapes
from bank.odds.solver.induction import Solution
from bank.odds.solver.number_chances import count_chances
from bank.odds.solver.sheets import Floats, bits_of
from bank.odds.solver.throws import showing
from bank.rules import Declare, Frame, Keep, Move, Pass, Point
from bank.rules.dice import DICE_IN_HAND


class Position:
    """A frame in play, as a solution sees it."""

    def __init__(self, solution: Solution, frame: Frame) -> None:
        self._solution = solution
        self._frame = frame
        self._sheet = bits_of(frame.sheet.open_points)
        self._total = frame.sheet.total
        self._position = solution.position[self._sheet, self._total]

    def value(self, move: Move) -> float:
        frame, rules = self._frame, self._solution.rules
        match move:
            case Pass():
                return float(self._solution.after_pass[self._position])
            case Declare(point):
                seen = showing(point, frame.throws[-1].dice, rules.straights)
                if point is not Point.H:
                    passes = len(frame.throws) - 1
                    row = passes * (DICE_IN_HAND + 1) + seen
                    return self._number(point, declarations(rules).number[row])
                miss, make, aim = self.hooligan
                made = float(shapes(rules.straights).declared[frame.throws_left, aim][seen, 1])
                return made * make + (1 - made) * miss
            case _ if frame.point is None:
                return float(self._solution.before_frame[self._position])
            case _ if frame.point is Point.H:
                miss, make, _ = self.hooligan
                made = self.chance_of_hooligan(move)
                return made * make + (1 - made) * miss
            case _:
                return self._number(frame.point, count_chances(frame))

    def chance_of_hooligan(self, move: Move) -> float:
        """After this keep or throw, for a player who goes on as is best."""
        kept = frozenset(self._frame.kept + (move.faces if isinstance(move, Keep) else ()))
        straights = self._solution.rules.straights
        return hooligan_chance(straights, kept, self._frame.throws_left, self.hooligan[2])

    @cached_property
    def hooligan(self) -> tuple[float, float, Aim]:
        """The values of missing and of making H, and which to try for."""
        miss, make = ending_values(self._solution, self._sheet, Point.H, self._total).tolist()
        return miss, make, Aim.MAKE if make >= ties_with(miss) else Aim.MISS

    def _number(self, point: Point, chances: Floats) -> float:
        return float(chances.dot(ending_values(self._solution, self._sheet, point, self._total)))
