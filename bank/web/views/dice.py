"""One seat's dice and choices, arranged for the page."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from bank.odds import Odds
from bank.odds.solver import likeliest_keep
from bank.rules import (
    Declare,
    Frame,
    FrameResult,
    Keep,
    Move,
    Pass,
    Play,
    Point,
    Sheet,
    Throw,
    parse_move,
)
from bank.rules.dice import DICE_IN_HAND
from bank.words import Words, _, ngettext, pgettext

_NUMBERS = {
    2: pgettext("how many dice", "Two"),
    3: pgettext("how many dice", "Three"),
    4: pgettext("how many dice", "Four"),
    5: pgettext("how many dice", "Five"),
    6: pgettext("how many dice", "Six"),
    7: pgettext("how many dice", "Seven"),
    8: pgettext("how many dice", "Eight"),
    9: pgettext("how many dice", "Nine"),
    10: pgettext("how many dice", "Ten"),
}


class Die(NamedTuple):
    face: int
    may_keep: bool = False
    suggested: bool = False


class Prize(NamedTuple):
    total: int
    payout: int
    """Without the jackpot, which other games may change at any moment."""
    has_jackpot: bool = False


class Bonus(NamedTuple):
    earned_by: str
    share: Fraction


@dataclass(frozen=True)
class DiceView:
    play: Play
    aims_high: bool = True
    """Not where the lowest total wins: there, H and fives are what a player tries to avoid."""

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
    def decides_nothing(self) -> bool:
        return len(self.play.legal_moves) == 1

    @property
    def cheer(self) -> str | None:
        """For a throw that has just made H, or completed a five."""
        frame = self.frame
        if not self.aims_high or frame is None or frame.point is None or not frame.count:
            return None
        if frame.point is Point.H:
            return _("Hooligan!")
        is_five = frame.count % DICE_IN_HAND == 0 and frame.throws[-1].kept
        # Translators: A cheer, such as “Five 4s!”
        return _("%(dice)s!", dice=_made(frame.point, frame.count)) if is_five else None

    @property
    def aside(self) -> list[int]:
        return [face for throw in self.frame.throws for face in throw.kept] if self.frame else []

    @property
    def just_set_aside(self) -> int:
        return len(self.frame.throws[-1].kept) if self.frame else 0

    @cached_property
    def loose(self) -> list[Die]:
        if self.frame is None:
            return []
        last = self.frame.throws[-1]
        faces = list(last.dice)
        for face in last.kept:
            faces.remove(face)
        if self.phase != "keep":
            return [Die(face) for face in faces]
        suggested = likeliest_keep(self.frame).faces if self.aims_high else ()
        dice, moves = [], self.frame.legal_moves
        for index, face in enumerate(faces):
            may_keep = face not in faces[:index] and Keep((face,)) in moves
            dice.append(Die(face, may_keep, may_keep and face in suggested))
        return dice

    @property
    def keeps(self) -> list[str]:
        """Each set of faces that may be kept together, such as "234"."""
        moves = self.play.legal_moves
        return ["".join(map(str, sorted(move.faces))) for move in moves if isinstance(move, Keep)]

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
    def sheet_so_far(self) -> Sheet:
        """With the frame in hand counted as it stands."""
        sheet, frame = self.play.sheet, self.play.frame
        return sheet.add(FrameResult(frame.point, frame.count)) if frame and frame.point else sheet

    @property
    def caption(self) -> str:
        frame = self.frame
        if frame is None:
            return _("Throw the dice to begin.")
        if frame.point is None:
            return (
                _("Pick what to collect, or pass.") if self.may_pass else _("Pick what to collect.")
            )
        score = frame.sheet.rules.score(frame.point, frame.count)
        if frame.point is Point.H:
            if frame.is_over:
                return (
                    _("Hooligan! That scores %(score)s.", score=score)
                    if score
                    else _("No straight: H scores 0.")
                )
            return self._keeping_advice
        made = _made(frame.point, frame.count)
        if frame.is_over:
            # Translators: The dice are such as “Three 4s”.
            return _("%(dice)s: that scores %(score)s.", dice=made, score=score)
        return (
            _("%(dice)s! Take five fresh dice.", dice=made)
            if frame.count and not frame.kept
            else _("%(dice)s so far.", dice=made)
        )

    @property
    def onlookers_caption(self) -> str:
        """It tells them nothing to do, since the move is not theirs."""
        frame = self.frame
        if frame is None:
            return _("No dice have been thrown yet.")
        if frame.point is None:
            return _("Choosing what to collect.")
        if frame.is_over:
            return self.caption
        if frame.point is Point.H:
            return _("Going for a straight.")
        return _("%(dice)s so far.", dice=_made(frame.point, frame.count))

    @property
    def _keeping_advice(self) -> str:
        if faces := sorted(die.face for die in self.loose if die.suggested):
            return _("Keep %(faces)s, or tap a die.", faces=", ".join(map(str, faces)))
        if any(die.may_keep for die in self.loose):
            return _("Tap a die to keep it, or keep none.")
        if not self.play.sheet.rules.holding:
            return _("Throw all five again for a straight.")
        return (
            _("None of these helps.")
            if self.phase == "keep"
            else _("Throw the rest for a straight.")
        )


def _made(point: Point, count: int) -> Words:
    if count == 0:
        # Translators: No die shows this face, as in “No 4s”.
        return _("No %(face)ss", face=point)
    if count == 1:
        # Translators: One die shows this face, as in “One 4”.
        return _("One %(face)s", face=point)
    how_many = _NUMBERS.get(count, count)
    # Translators: Dice that show the same face, as in “Three 4s”.
    return ngettext("%(count)s %(face)s", "%(count)s %(face)ss", count, count=how_many, face=point)


def _mid_sentence(words: Words) -> Words:
    return Words(lambda language: (text := language.say(words))[0].lower() + text[1:])


def pressed_moves(sent: MultiDict[str, str]) -> list[Move]:
    """What a tap on the felt's form means. Only a throw can follow a keep, so one tap does both."""
    if sent.get("move") == "keep":
        return [parse_move(f"keep {' '.join(sent.getlist('die')) or 'none'}"), Throw()]
    return [parse_move(sent.get("move", ""))]


def bonuses(odds: Odds, sheet: Sheet) -> list[Bonus]:
    earned = [Bonus(_("a straight"), odds.terms.hooligan_bonus)] if sheet.made_hooligan else []
    earned += [
        Bonus(_mid_sentence(_made(point, count)), odds.terms.five_bonus)
        for point, count in sheet.frames
        if count >= DICE_IN_HAND
    ]
    return [bonus for bonus in earned if bonus.share]


def prizes(odds: Odds, fee: int, dice_view: DiceView) -> tuple[Prize | None, Prize | None]:
    """What the sheet pays as it stands, and the next total that pays more and can still be reached.

    Both count the bonuses already earned.
    """
    terms, rules, sheet = odds.terms, odds.rules, dice_view.sheet_so_far

    def prize_at(total: int) -> Prize:
        payout = floor(fee * terms.returns_at(total, sheet.made_hooligan, sheet.fives, fee))
        return Prize(total, payout, bool(terms.jackpot and terms.jackpot.covers(total)))

    def worth(prize: Prize) -> tuple[bool, int]:
        return prize.has_jackpot, prize.payout

    most = dice_view.play.sheet.total + sum(
        rules.score(point, 1 if point is Point.H else rules.most_in_a_frame)
        for point in dice_view.play.sheet.open_points
    )
    standing = prize_at(sheet.total)
    lows = sorted(each.low for each in (*terms.bands, terms.jackpot) if each)
    higher = (prize_at(low) for low in lows if sheet.total < low <= most)
    better = next((prize for prize in higher if worth(prize) > worth(standing)), None)
    return standing if any(worth(standing)) else None, better
