import pytest
from hypothesis import given
from hypothesis import strategies as st

from bank.fairness import DiceSource
from bank.refusals import ImpossibleFrame
from bank.rules import FrameResult, HouseRules, Point, Sheet
from bank.rules.bank_play import play_bank, require_bank_result

RULES = st.builds(
    HouseRules, passing=st.booleans(), fresh_dice=st.booleans(), fixed_order=st.booleans()
)


@given(RULES, st.binary(min_size=32, max_size=32))
def test_whatever_the_bank_really_plays_is_accepted(rules, seed):
    sheet = Sheet(rules)
    for result in play_bank(rules, DiceSource.of(seed, ["any"]).roll_for(1)).sheet.frames:
        require_bank_result(sheet, result)
        sheet = sheet.add(result)
    assert sheet.is_full


@pytest.mark.parametrize(
    ("shot_for", "point", "fewest"),
    [
        ("", "H", 1),
        ("", "1", 2),
        ("", "4", 2),
        # Five different faces without a 6 are a straight, which is taken as H.
        ("", "5", 2),
        ("H", "5", 1),
        ("", "6", 1),
        ("6", "1", 1),
    ],
)
def test_a_count_too_low_for_the_bank_to_have_chosen_that_point_is_refused(shot_for, point, fewest):
    sheet = Sheet(HouseRules(), tuple(FrameResult(Point(each), 1) for each in shot_for))
    require_bank_result(sheet, FrameResult(Point(point), fewest))
    with pytest.raises(ImpossibleFrame):
        require_bank_result(sheet, FrameResult(Point(point), fewest - 1))
