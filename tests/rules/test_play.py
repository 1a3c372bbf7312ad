from itertools import combinations_with_replacement
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bank.refusals import BadDice, BadHouseRule, IllegalMove, ImpossibleFrame, UnknownMove
from bank.rules import (
    Declare,
    Dice,
    FrameResult,
    HouseRules,
    Keep,
    Pass,
    Play,
    Point,
    Sheet,
    Throw,
    parse_move,
)
from bank.rules.dice import OTHER_STRAIGHTS

KEEPS = [Keep(faces) for n in range(5) for faces in combinations_with_replacement(range(1, 7), n)]
MOVES = [Throw(), Pass(), *map(Declare, Point), *KEEPS]
EXTRA = st.lists(st.sampled_from(OTHER_STRAIGHTS))
RULES = st.builds(HouseRules, st.integers(1, 100), *[st.booleans()] * 5, EXTRA)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(RULES, st.integers(), st.sampled_from([range(1, 7), (5, 6, 6, 6, 6)]))
def test_legal_moves_fill_a_legal_sheet_and_no_others_are_taken(rules, seed, faces):
    def roll(frame, throw, count):
        return Dice(Random(f"{seed}:{frame}:{throw}").choices(faces, k=count))

    play, made, chooser = Play.start(rules), [], Random(seed)
    while play.legal_moves:
        for move in set(MOVES) - set(play.legal_moves):
            with pytest.raises(IllegalMove):
                play.move(move, roll)
        made.append(chooser.choice(play.legal_moves))
        play = play.move(made[-1], roll)

    points = [point for point, _ in play.sheet.frames]
    assert (points if rules.fixed_order else sorted(points)) == list(Point)
    assert rules.passing or Pass() not in made
    for frame in play.finished:
        aside = [face for thrown in frame.throws for face in thrown.kept]
        assert len(frame.throws) <= 3
        if frame.point is Point.H:
            assert frame.count == (sorted(aside) in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]))
        else:
            assert aside == [int(frame.point)] * frame.count
            assert frame.count <= rules.most_in_a_frame
    assert Play.replay(rules, made, roll) == play
    with pytest.raises(IllegalMove, match="full"):
        play.move(Throw(), roll)


def test_moves_read_back_as_written():
    assert [parse_move(str(move)) for move in MOVES] == MOVES
    assert str(parse_move("keep 5 2 3")) == "keep 2 3 5"


@pytest.mark.parametrize("text", ["", "roll", "declare 7", "keep", "keep 23", "throw" + " " * 99])
def test_other_text_is_no_move(text):
    with pytest.raises(UnknownMove):
        parse_move(text)


def test_the_best_sheet():
    sheet = Sheet(HouseRules())
    assert sheet.score_of(Point.SIX) is None
    for point in Point:
        sheet = sheet.add(FrameResult(point, 1 if point is Point.H else 15))
    assert (sheet.total, sheet.fives, sheet.made_hooligan) == (335, 6, True)
    assert sheet.score_of(Point.SIX) == 90


@pytest.mark.parametrize(("point", "count"), [("1", 0), ("2", 6), ("2", -1), ("H", 2)])
def test_a_sheet_refuses_what_dice_cannot_make(point, count):
    sheet = Sheet(HouseRules(fresh_dice=False)).add(FrameResult(Point.ONE, 2))
    with pytest.raises(ImpossibleFrame):
        sheet.add(FrameResult(Point(point), count))


@pytest.mark.parametrize(
    ("key", "value"), [("hooligan_points", 0), ("hooligan_points", 101), ("passing", "no")]
)
def test_a_bad_house_rule_is_named(key, value):
    with pytest.raises(BadHouseRule, match=key):
        HouseRules(**{key: value})


def test_a_die_has_six_faces():
    with pytest.raises(BadDice, match="not 7"):
        Dice.of(1, 7)
