"""One seat's dice and choices, arranged for the page."""

from dataclasses import dataclass
from math import floor
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from bank.odds import Odds, PayTable
from bank.rules import (
    Declare,
    Frame,
    Keep,
    Move,
    Pass,
    Play,
    Point,
    Sheet,
    Throw,
    bank_move,
    parse_move,
)

_NUMBERS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")


class Die(NamedTuple):
    face: int
    may_keep: bool = False
    suggested: bool = False


class Prize(NamedTuple):
    total: int
    payout: int


@dataclass(frozen=True)
class Felt:
    play: Play

    @property
    def frame(self) -> Frame | None:
        """The frame whose dice are on the table: the last one, until the next throw."""
        current = self.play.frame
        if current and current.throws:
            return current
        return self.play.finished[-1] if self.play.finished else None

    @property
    def phase(self) -> str:
        match self.play.legal_moves:
            case ():
                return "full"
            case (Throw(), *_):
                return "throw"
            case (Keep(), *_):
                return "keep"
            case _:
                return "declare"

    @property
    def may_pass(self) -> bool:
        return Pass() in self.play.legal_moves

    @property
    def aside(self) -> list[int]:
        return [face for throw in self.frame.throws for face in throw.kept] if self.frame else []

    @property
    def just_set_aside(self) -> int:
        return len(self.frame.throws[-1].kept) if self.frame else 0

    @property
    def loose(self) -> list[Die]:
        if self.frame is None:
            return []
        last = self.frame.throws[-1]
        faces = list(last.dice)
        for face in last.kept:
            faces.remove(face)
        if self.phase != "keep":
            return [Die(face) for face in faces]
        plain = bank_move(self.frame)
        suggested = plain.faces if isinstance(plain, Keep) else ()
        dice = []
        for index, face in enumerate(faces):
            may_keep = face not in faces[:index] and Keep((face,)) in self.frame.legal_moves
            dice.append(Die(face, may_keep, may_keep and face in suggested))
        return dice

    @property
    def worth(self) -> dict[Point, int]:
        """What each declaration would have scored so far."""
        frame, rules = self.play.frame, self.play.sheet.rules
        if frame is None:
            return {}
        points = [move.point for move in frame.legal_moves if isinstance(move, Declare)]
        return {point: rules.score(point, frame.declare(point).count) for point in points}

    @property
    def shooting_for(self) -> Point | None:
        return self.play.frame.point if self.play.frame else None

    @property
    def so_far(self) -> int:
        frame = self.play.frame
        return self.play.sheet.rules.score(frame.point, frame.count) if frame and frame.point else 0

    @property
    def caption(self) -> str:
        frame = self.frame
        if frame is None:
            return "One frame for each point."
        if frame.point is None:
            return "Declare a point, or pass." if self.may_pass else "Declare a point."
        score = frame.sheet.rules.score(frame.point, frame.count)
        if frame.point is Point.H:
            if frame.is_over:
                return f"Hooligan! That scores {score}." if score else "No straight: H scores 0."
            return "Tap the dice to keep."
        count = _NUMBERS[frame.count] if frame.count < len(_NUMBERS) else frame.count
        made = f"{count} {frame.point}{'' if frame.count == 1 else 's'}"
        if frame.is_over:
            return f"{made}: that scores {score}."
        return (
            f"{made}! Take five fresh dice."
            if frame.count and not frame.kept
            else f"{made} so far."
        )


def pressed_moves(sent: MultiDict[str, str]) -> list[Move]:
    """What a tap on the felt's form means. Only a throw can follow a keep, so one tap does both."""
    if sent.get("move") == "keep":
        return [parse_move(f"keep {' '.join(sent.getlist('die')) or 'none'}"), Throw()]
    return [parse_move(sent.get("move", ""))]


def prizes(odds: Odds, fee: int, sheet: Sheet, so_far: int) -> tuple[Prize | None, Prize | None]:
    """The band that the total stands in, and the next that pays more and can still be reached."""
    if not isinstance(odds.terms, PayTable):
        return None, None
    total, rules = sheet.total + so_far, odds.rules
    band = odds.terms.band_for(total)
    most = sheet.total + sum(
        rules.score(point, 1 if point is Point.H else rules.most_in_a_frame)
        for point in sheet.open_points
    )
    better = (
        Prize(higher.low, floor(fee * higher.returns))
        for higher in odds.terms.bands
        if total < higher.low <= most and higher.returns > (band.returns if band else 0)
    )
    standing = Prize(band.low, floor(fee * band.returns)) if band else None
    return standing, next(better, None)
