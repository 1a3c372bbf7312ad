"""The bank's way of playing, which leaves it no choices."""

from itertools import combinations_with_replacement

from bank.refusals import ImpossibleFrame
from bank.rules.choices import DECLARE, THROW
from bank.rules.dice import DICE_IN_HAND, FACES, Dice
from bank.rules.frame import Frame
from bank.rules.house_rules import HouseRules
from bank.rules.move import Keep, Move
from bank.rules.play import Play, Roll
from bank.rules.point import Point
from bank.rules.sheet import FrameResult, Sheet
from bank.words import _

BANK_KEEPS = frozenset({2, 3, 4, 5})


def bank_move(frame: Frame) -> Move:
    """The bank's move in any unfinished frame, even one that a player began."""
    if frame.is_over or THROW in frame.legal_moves:
        frame.require(THROW)
        return THROW
    dice = frame.throws[-1].dice
    if frame.point is None:
        return DECLARE[_point_for(dice, frame.sheet)]
    return Keep(tuple(BANK_KEEPS.intersection(dice).difference(frame.kept)))


def play_bank(rules: HouseRules, roll: Roll) -> Play:
    play = Play.start(rules)
    while play.frame is not None:
        play = play.move(bank_move(play.frame), roll)
    return play


def _point_for(dice: Dice, sheet: Sheet) -> Point:
    declarable = sheet.declarable
    numbers = [point for point in declarable if point is not Point.H]
    if not numbers or (Point.H in declarable and sheet.rules.straights.are_made_by(dice)):
        return Point.H
    return max(numbers, key=lambda point: (dice.count(int(point)), point))


def require_bank_result(sheet: Sheet, result: FrameResult) -> None:
    """Refuses a frame that no dice could give the bank, playing in its fixed way."""
    point, count = result
    # Any open number is taken on a pair beside three odd dice.
    if len(sheet.declarable) == 1 or count >= 2:
        return
    if point is Point.H:
        if not count:
            raise ImpossibleFrame(
                _("The bank takes H early only on a straight, so it cannot miss.")
            )
        return
    fewest = min(
        dice.count(int(point))
        for dice in map(Dice, combinations_with_replacement(FACES, DICE_IN_HAND))
        if _point_for(dice, sheet) is point
    )
    if count < fewest:
        raise ImpossibleFrame(
            _(
                "The bank takes the open number showing most, and the higher in a tie, "
                "so here it takes %(point)s only with at least %(fewest)s showing.",
                point=point,
                fewest=fewest,
            )
        )
