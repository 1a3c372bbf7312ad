"""One frame: up to three throws for one point."""

from collections.abc import Iterable
from typing import NamedTuple

from bank.refusals import IllegalMove
from bank.rules.choices import DECLARE, ONLY_THROW, PASS, THROW, declarations, keeps
from bank.rules.dice import DICE_IN_HAND, THROWS_IN_A_FRAME, Dice
from bank.rules.move import Declare, Keep, Move, Pass
from bank.rules.point import Point
from bank.rules.sheet import FrameResult, Sheet
from bank.words import _

NO_DICE = Dice()


class Thrown(NamedTuple):
    """A throw, the point that it counted towards, and the dice set aside from it."""

    dice: Dice
    point: Point | None = None
    kept: Dice = NO_DICE


class Frame(NamedTuple):
    """Each move returns a new frame. A move is legal exactly when it is in `legal_moves`."""

    sheet: Sheet
    """The sheet as it stood before this frame."""
    legal_moves: tuple[Move, ...]
    throws: tuple[Thrown, ...] = ()
    point: Point | None = None
    kept: Dice = NO_DICE
    """Those of the five dice now in play that are set aside."""
    count: int = 0  # type: ignore[assignment]  # The game's word hides tuple.count.
    """All that has counted so far, fresh dice included."""

    @classmethod
    def start(cls, sheet: Sheet) -> "Frame":
        if sheet.is_full:
            raise IllegalMove(_("The sheet is full."))
        return cls(sheet, ONLY_THROW)

    @property
    def is_over(self) -> bool:
        return not self.legal_moves

    @property
    def throws_left(self) -> int:
        return THROWS_IN_A_FRAME - len(self.throws) if self.legal_moves else 0

    @property
    def dice_to_throw(self) -> int:
        return DICE_IN_HAND - len(self.kept) if self.legal_moves else 0

    @property
    def result(self) -> FrameResult | None:
        """What goes on the sheet, once the frame is over."""
        if self.legal_moves or self.point is None:
            return None
        return FrameResult(self.point, self.count)

    def require(self, move: Move) -> None:
        if move not in self.legal_moves:
            raise IllegalMove(_why_not(self, move), "move")

    def throw(self, dice: Dice) -> "Frame":
        self.require(THROW)
        return self._land(dice)

    def pass_(self, dice: Dice) -> "Frame":
        self.require(PASS)
        return self._land(dice)

    def declare(self, point: Point) -> "Frame":
        self.require(DECLARE[point])
        return self._shoot(point, self.throws[:-1], self.throws[-1].dice)

    def keep(self, faces: Iterable[int]) -> "Frame":
        move = Keep(tuple(faces))
        self.require(move)
        dice = self.throws[-1].dice
        chosen = Dice(sorted(move.faces, key=dice.index))
        throws = (*self.throws[:-1], Thrown(dice, Point.H, chosen))
        return Frame(self.sheet, ONLY_THROW, throws, Point.H, Dice(self.kept + chosen))

    def _land(self, dice: Dice) -> "Frame":
        if len(dice) != self.dice_to_throw:
            raise IllegalMove(f"This throw is of {self.dice_to_throw} dice, not {len(dice)}.")
        if self.point is not None:
            return self._shoot(self.point, self.throws, dice)
        may_pass = self.sheet.rules.passing and not self.throws
        moves = declarations(self.sheet.declarable, may_pass)
        return Frame(self.sheet, moves, (*self.throws, Thrown(dice)))

    def _shoot(self, point: Point, earlier: tuple[Thrown, ...], dice: Dice) -> "Frame":
        if point is Point.H:
            return self._shoot_for_hooligan(earlier, dice)
        return self._shoot_for_number(point, earlier, dice)

    def _shoot_for_number(self, point: Point, earlier: tuple[Thrown, ...], dice: Dice) -> "Frame":
        face = int(point)
        hits = Dice((face,) * dice.count(face))
        throws = (*earlier, Thrown(dice, point, hits))
        kept = Dice(self.kept + hits)
        goes_on = len(throws) < THROWS_IN_A_FRAME
        if goes_on and len(kept) == DICE_IN_HAND:
            rules = self.sheet.rules
            if rules.fresh_dice and not (rules.fresh_dice_at_once and self.kept):
                kept = NO_DICE
            else:
                goes_on = False
        moves = ONLY_THROW if goes_on else ()
        return Frame(self.sheet, moves, throws, point, kept, self.count + len(hits))

    def _shoot_for_hooligan(self, earlier: tuple[Thrown, ...], dice: Dice) -> "Frame":
        straights = self.sheet.rules.straights
        if straights.are_made_by(hand := Dice(self.kept + dice)):
            throws = (*earlier, Thrown(dice, Point.H, dice))
            return Frame(self.sheet, (), throws, Point.H, hand, count=1)
        throws = (*earlier, Thrown(dice, Point.H))
        moves = ONLY_THROW if len(throws) < THROWS_IN_A_FRAME else ()
        if moves and straights.holding:
            moves = keeps(straights, frozenset(self.kept), frozenset(dice))
        return Frame(self.sheet, moves, throws, Point.H, self.kept)


def _why_not(frame: Frame, move: Move) -> str:
    """Words for a move already found illegal. Nothing is decided here."""
    if frame.is_over:
        return _("The frame is over.")
    if not frame.throws:
        return _("A frame begins with a throw.")
    match move:
        case Pass() if not frame.sheet.rules.passing:
            return _("The house rules do not allow passing.")
        case Pass() | Declare() if frame.point is not None:
            return _(
                "%(point)s has been declared, and stands for the rest of the frame.",
                point=frame.point,
            )
        case Pass():
            return _("Only the first throw can be passed: declare a point.")
        case Declare(point):
            return frame.sheet.why_not(point)
        case _ if frame.point is None:
            return _("Declare a point first.")
        case Keep(faces):
            return _why_not_keep(frame, faces)
        case _:
            return _("Choose which dice to keep, or none, before throwing again.")


def _why_not_keep(frame: Frame, faces: tuple[int, ...]) -> str:
    if frame.point is not Point.H:
        return _("Dice are chosen only for H: those showing a number are set aside for you.")
    if not frame.sheet.rules.holding:
        return _("The house rules do not allow setting dice aside for H.")
    if THROW in frame.legal_moves:
        return _("The dice to keep have been chosen: throw the rest.")
    for face in faces:
        if face not in frame.throws[-1].dice:
            return _("No %(face)s was just thrown.", face=face)
        if (frame.kept + faces).count(face) > 1:
            return _(
                "Dice kept for H must all differ, and that makes more than one %(face)s.", face=face
            )
    if not frame.sheet.rules.extra_straights:
        return _("No straight has both a 1 and a 6.")
    together = ", ".join(map(str, sorted(frame.kept + faces)))
    return _("No straight here has all of %(faces)s.", faces=together)
