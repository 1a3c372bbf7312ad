"""A player's sheet: what each frame came to, however its dice were thrown."""

from functools import cache
from typing import NamedTuple

from bank.refusals import ImpossibleFrame
from bank.rules.dice import DICE_IN_HAND
from bank.rules.house_rules import HouseRules
from bank.rules.point import POINTS, Point
from bank.words import _


class FrameResult(NamedTuple):
    """The dice counted for a number; for H, 1 if it was made and 0 if not."""

    point: Point
    count: int  # type: ignore[assignment]  # The game's word hides tuple.count.


class Sheet(NamedTuple):
    rules: HouseRules
    frames: tuple[FrameResult, ...] = ()

    def add(self, result: FrameResult) -> "Sheet":
        point, count = result
        if point not in self.declarable:
            raise ImpossibleFrame(self.why_not(point), "point")
        most = 1 if point is Point.H else self.rules.most_in_a_frame
        if type(count) is not int or not 0 <= count <= most:
            problem = _(
                "A frame for %(point)s counts 0 to %(most)s, not %(count)s.",
                point=point,
                most=most,
                count=str(count),
            )
            raise ImpossibleFrame(problem, "count")
        return Sheet(self.rules, (*self.frames, result))

    @property
    def open_points(self) -> tuple[Point, ...]:
        return _points_left(frozenset(dict(self.frames)))

    @property
    def declarable(self) -> tuple[Point, ...]:
        """The points that the next frame may be played for."""
        return self.open_points[:1] if self.rules.fixed_order else self.open_points

    def why_not(self, point: Point) -> str:
        """The reason that a point is not declarable."""
        if point in self.open_points:
            return _(
                "Points are shot for in order here, and %(point)s is next.",
                point=self.declarable[0],
            )
        return _("%(point)s has already been shot for on this sheet.", point=point)

    @property
    def is_full(self) -> bool:
        return len(self.frames) == len(POINTS)

    @property
    def total(self) -> int:
        return sum(self.rules.score(point, count) for point, count in self.frames)

    def score_of(self, point: Point) -> int | None:
        """What the point scored, or None while it is open."""
        count = dict(self.frames).get(point)
        return None if count is None else self.rules.score(point, count)

    @property
    def made_hooligan(self) -> bool:
        return (Point.H, 1) in self.frames

    @property
    def fives(self) -> int:
        """How many frames counted five or more."""
        return sum(frame.count >= DICE_IN_HAND for frame in self.frames)


@cache
def _points_left(shot_for: frozenset[Point]) -> tuple[Point, ...]:
    return tuple(point for point in POINTS if point not in shot_for)
