"""One seat's way through a whole sheet."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from bank.refusals import IllegalMove
from bank.rules.dice import Dice
from bank.rules.frame import Frame
from bank.rules.house_rules import HouseRules
from bank.rules.move import Declare, Keep, Move, Pass, Throw
from bank.rules.sheet import Sheet
from bank.words import _

Roll = Callable[[int, int, int], Dice]
"""Gives the dice for a frame number, a throw number (both from 1) and a count of dice."""


class Play(NamedTuple):
    sheet: Sheet
    frame: Frame | None
    """The frame being played or about to be, and None once the sheet is full."""
    finished: tuple[Frame, ...] = ()

    @classmethod
    def start(cls, rules: HouseRules) -> "Play":
        sheet = Sheet(rules)
        return cls(sheet, Frame.start(sheet))

    @classmethod
    def replay(cls, rules: HouseRules, moves: Iterable[Move], roll: Roll) -> "Play":
        play = cls.start(rules)
        for move in moves:
            play = play.move(move, roll)
        return play

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        return () if self.frame is None else self.frame.legal_moves

    def move(self, move: Move, roll: Roll) -> "Play":
        frame = self.frame
        if frame is None:
            raise IllegalMove(_("The sheet is full."), "move")
        match move:
            case Throw() | Pass():
                frame.require(move)  # An illegal move must not use up dice.
                dice = roll(len(self.finished) + 1, len(frame.throws) + 1, frame.dice_to_throw)
                frame = frame.throw(dice) if isinstance(move, Throw) else frame.pass_(dice)
            case Declare():
                frame = frame.declare(move.point)
            case Keep():
                frame = frame.keep(move.faces)
        if (result := frame.result) is None:
            return Play(self.sheet, frame, self.finished)
        sheet = self.sheet.add(result)
        return Play(sheet, None if sheet.is_full else Frame.start(sheet), (*self.finished, frame))
