"""The rules that a banker may change."""

from dataclasses import dataclass

from bank.refusals import BadHouseRule
from bank.rules.dice import DICE_IN_HAND, FACES, THROWS_IN_A_FRAME
from bank.rules.point import Point

MOST_HOOLIGAN_POINTS = 100


@dataclass(frozen=True, slots=True)
class HouseRules:
    hooligan_points: int = 20
    passing: bool = True
    fresh_dice: bool = True
    fixed_order: bool = False

    def __post_init__(self) -> None:
        points = self.hooligan_points
        if type(points) is not int or not 1 <= points <= MOST_HOOLIGAN_POINTS:
            raise BadHouseRule(
                f"hooligan_points is a whole number from 1 to {MOST_HOOLIGAN_POINTS}, "
                f"not {points!r}.",
                "hooligan_points",
            )
        for key in ("passing", "fresh_dice", "fixed_order"):
            if not isinstance(setting := getattr(self, key), bool):
                raise BadHouseRule(f"{key} is true or false, not {setting!r}.", key)

    @property
    def most_in_a_frame(self) -> int:
        """The highest count that a number can reach."""
        return DICE_IN_HAND * THROWS_IN_A_FRAME if self.fresh_dice else DICE_IN_HAND

    @property
    def highest_total(self) -> int:
        return sum(FACES) * self.most_in_a_frame + self.hooligan_points

    def score(self, point: Point, count: int) -> int:
        return count * (self.hooligan_points if point is Point.H else int(point))
