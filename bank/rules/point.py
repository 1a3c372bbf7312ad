"""The seven things that a player shoots for."""

from enum import StrEnum


class Point(StrEnum):
    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    H = "H"


POINTS = tuple(Point)
