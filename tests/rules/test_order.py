from bank.rules import Dice, FrameResult, HouseRules, Pace, Point, Sheet, order_round, to_move


def test_ties_are_broken_in_waves_and_only_among_those_tied():
    faces = {1: [2, 6], 2: [5, 1, 1], 3: [2, 5], 4: [5, 1, 2], 5: [3]}
    order, throws = order_round(list(faces), lambda seat, n: Dice([faces[seat][n - 1]] * 5))
    assert order == (4, 2, 5, 1, 3)
    assert [throw.seat for throw in throws] == [1, 2, 3, 4, 5, 1, 2, 3, 4, 2, 4]


def test_turns_go_round_unless_all_play_together():
    blank = Sheet(HouseRules())
    begun = blank.add(FrameResult(Point.ONE, 1))
    full = Sheet(blank.rules, tuple(FrameResult(point, 0) for point in Point))
    assert to_move((2, 1), {1: blank, 2: blank}, Pace.TURNS) == (2,)
    assert to_move((2, 1), {1: blank, 2: begun}, Pace.TURNS) == (1,)
    assert to_move((2, 1), {1: full, 2: full}, Pace.TURNS) == ()
    assert to_move((1, 2, 3), {1: blank, 2: full, 3: begun}, Pace.TOGETHER) == (1, 3)
