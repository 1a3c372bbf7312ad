"""The rules of Hooligan as immutable values. Dice are passed in; nothing here throws them."""

from bank.rules.bank_play import bank_move, play_bank
from bank.rules.dice import Dice
from bank.rules.frame import Frame, Thrown
from bank.rules.house_rules import HouseRules
from bank.rules.move import Declare, Keep, Move, Pass, Throw, parse_move
from bank.rules.order import OrderRound, order_round
from bank.rules.play import Play, Roll
from bank.rules.point import Point
from bank.rules.sheet import FrameResult, Sheet
from bank.rules.turn import Pace, to_move

__all__ = [
    "Declare",
    "Dice",
    "Frame",
    "FrameResult",
    "HouseRules",
    "Keep",
    "Move",
    "OrderRound",
    "Pace",
    "Pass",
    "Play",
    "Point",
    "Roll",
    "Sheet",
    "Throw",
    "Thrown",
    "bank_move",
    "order_round",
    "parse_move",
    "play_bank",
    "to_move",
]
