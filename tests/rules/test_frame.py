import json
from pathlib import Path

import pytest

from bank.refusals import IllegalMove
from bank.rules import Dice, Frame, HouseRules, Keep, Point, Sheet, bank_move

ROOT = Path(__file__).parents[2]
CASES = json.loads((ROOT / "tests/cases/frames.json").read_text("utf-8"))["cases"]


def thrown(*faces, **rules):
    return Frame.start(Sheet(HouseRules(**rules))).throw(Dice.of(*faces))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["what"])
def test_worked_frames(case):
    frame = Frame.start(Sheet(HouseRules()))
    for row in case["throws"]:
        dice = Dice.of(*row["dice"])
        frame = frame.pass_(dice) if frame.throws and not frame.point else frame.throw(dice)
        if row["point"] and not frame.point:
            frame = frame.declare(Point(row["point"]))
        if Keep(()) in frame.legal_moves:
            frame = frame.keep(row["kept"])
    assert frame.sheet.add(frame.result).total == case["score"]
    assert [(list(dice), point, list(kept)) for dice, point, kept in frame.throws] == [
        (row["dice"], row["point"], row["kept"]) for row in case["throws"]
    ]


def test_five_aside_earn_fresh_dice_only_if_the_house_allows():
    fresh = thrown(3, 3, 3, 3, 3).declare(Point.THREE)
    assert (fresh.kept, fresh.count, fresh.dice_to_throw, fresh.throws_left) == ((), 5, 5, 2)
    assert thrown(3, 3, 3, 3, 3, fresh_dice=False).declare(Point.THREE).result == ("3", 5)


HAND = Dice.of(1, 2, 2, 5, 6)
FOR_H = thrown(*HAND).declare(Point.H)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: thrown(1, 2), "5 dice, not 2"),
        (lambda: thrown(*HAND).throw(HAND), "Declare a point first"),
        (lambda: thrown(*HAND).pass_(HAND).pass_(HAND), "Only the first throw"),
        (lambda: thrown(*HAND, passing=False).pass_(HAND), "do not allow passing"),
        (lambda: thrown(*HAND, fixed_order=True).declare(Point.TWO), "1 is next"),
        (lambda: thrown(*HAND).declare(Point.TWO).keep([2]), "only for H"),
        (lambda: FOR_H.throw(HAND), "Choose which dice"),
        (lambda: FOR_H.keep([3]), "No 3"),
        (lambda: FOR_H.keep([2, 2]), "must all differ"),
        (lambda: FOR_H.keep([1]).throw(Dice.of(6, 6, 6, 6)).keep([6]), "a 1 and a 6"),
        (lambda: FOR_H.keep([2]).keep([5]), "have been chosen"),
        (lambda: thrown(1, 2, 3, 4, 5).declare(Point.H).throw(HAND), "is over"),
    ],
)
def test_an_illegal_move_is_told_why(attempt, cause):
    with pytest.raises(IllegalMove, match=cause):
        attempt()


@pytest.mark.parametrize(
    ("frame", "move"),
    [
        (thrown(2, 3, 4, 5, 6), "declare H"),
        (thrown(2, 3, 4, 5, 6, fixed_order=True), "declare 1"),
        (thrown(1, 1, 1, 6, 6), "declare 1"),
        (thrown(2, 2, 5, 5, 6), "declare 5"),
        (FOR_H, "keep 2 5"),
        (FOR_H.keep([2, 5]).throw(Dice.of(2, 3, 6)), "keep 3"),
    ],
)
def test_the_bank_has_one_move(frame, move):
    assert str(bank_move(frame)) == move
