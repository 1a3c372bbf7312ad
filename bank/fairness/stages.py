"""What the rules engine has said about a player's throws, so that it need not be asked again.

An audit meets millions of throws, but only a few thousand that differ in a way that matters:
neither the order of the dice nor those of earlier throws bear on how a frame goes on.
"""

from dataclasses import dataclass, field
from functools import lru_cache

from bank.rules import Dice, Frame, FrameResult, HouseRules, Sheet, Thrown


@dataclass(slots=True)
class Stage:
    frame: Frame
    result: FrameResult | None
    throws_made: int
    # By the sorted dice, point and kept dice of a throw that the engine accepted.
    after: dict[tuple[object, ...], "Stage"] = field(default_factory=dict)

    @classmethod
    def of(cls, frame: Frame) -> "Stage":
        return cls(frame, frame.result, len(frame.throws))


class Stages:
    """On a sheet with every point open. Whether a real sheet allows the point is asked apart."""

    def __init__(self, rules: HouseRules) -> None:
        self._known: dict[Frame, Stage] = {}
        self.first = self.of(Frame.start(Sheet(rules)))

    def of(self, frame: Frame) -> Stage:
        blanks = (Thrown(Dice()),) * len(frame.throws)
        frame = frame._replace(throws=blanks, kept=Dice(sorted(frame.kept)))
        return self._known.setdefault(frame, Stage.of(frame))


def stages_under(rules: HouseRules) -> Stages:
    return _stages(rules.passing, rules.fresh_dice)


@lru_cache(maxsize=4)
def _stages(passing: bool, fresh_dice: bool) -> Stages:
    return Stages(HouseRules(passing=passing, fresh_dice=fresh_dice))
