"""What local prizes pay, and how they are written."""

import pytest

from bank.odds import Jackpot, Stake, read_odds
from bank.refusals import BadOdds
from bank.rules import FrameResult, HouseRules, Point, Sheet

TABLE = 'kind = "pay-table"\n{top}\n[fee]\nmax = 100\n[pays]\n"20+" = "{pays}"\n{more}'
POT = 'kind = "pot"\n{top}\n[pot]\nsplit = [70, 30]\nrake = "10%"\n{more}'


def sheet(sixes, hooligan=0):
    counts = {Point.SIX: sixes, Point.H: hooligan}
    return Sheet(HouseRules(), tuple(FrameResult(point, counts.get(point, 0)) for point in Point))


def table(pays="9 to 1", top="", more=""):
    return read_odds(TABLE.format(pays=pays, top=top, more=more))


def test_a_prize_in_chips_is_the_same_at_any_fee():
    odds = table("1,500 Chips")
    assert odds.payouts([Stake(1, sheet(4)), Stake(70, sheet(4)), Stake(5, sheet(1))]) == [
        1500,
        1500,
        0,
    ]
    assert (odds.reserve(1), odds.reserve(100)) == (1499, 1400)
    assert odds.to_document()["pays"] == {"20+": "1500 chips"}


def test_bonuses_and_the_jackpot_come_on_top_of_a_cap():
    more = '[bonus]\nhooligan = "50%"\n[jackpot]\ntotal = "40+"\nstart = 100\nper_game = 2'
    odds = table(top="max_prize = 300", more=more)
    stakes = [Stake(10, sheet(4)), Stake(51, sheet(4, 1))]
    assert odds.payouts(stakes, jackpot_held=7) == [100, 300 + 25 + 111]
    assert odds.reserve(51) == 300 + 25 + 100 + 2 - 51


def test_winners_share_a_jackpot_equally_and_odd_chips_stay():
    jackpot = Jackpot(100, None, 100, 1)
    assert jackpot.share_out(8, [100, 50, 120]) == ([55, 0, 55], 1)
    assert jackpot.share_out(8, [99, 50]) == ([0, 0], 10)


def test_a_low_pot_pays_from_the_bottom_with_what_the_house_adds_after_the_rake():
    odds = read_odds(POT.format(top="", more='wins = "Lowest"\nadded = 200'))
    assert odds.payouts([Stake(10, sheet(sixes)) for sixes in (3, 2, 1)]) == [0, 68, 159]


def test_a_bonus_against_the_bank_is_paid_win_or_lose():
    odds = read_odds('kind = "beat-the-bank"\n[bank]\nodds = "evens"\n[bonus]\nhooligan = "25%"')
    assert odds.payouts([Stake(10, sheet(0, 1)), Stake(10, sheet(4, 1))], sheet(4)) == [2, 22]


def test_straights_are_read_however_they_are_typed():
    odds = table(more='[rules]\nextra_straights = ["6 5 4 3 1", 12356, "1–3–4–5–6", "1-2-3-4-5"]')
    assert odds.to_document()["rules"]["extra_straights"] == ["1-2-3-5-6", "1-3-4-5-6"]


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"top": "max_prize = 99"}, "at least the largest fee, which is 100"),
        ({"pays": "1.500 chips"}, "not a whole number of chips"),
        ({"pays": "9999999999 chips"}, "pays too much"),
        ({"more": '[jackpot]\ntotal = "100+"'}, "needs chips"),
        ({"more": '[rules]\nextra_straights = ["1-1-2-3-4"]'}, "not five different faces"),
        ({"more": '[rules]\nextra_straights = "1-3-4-5-6"'}, "must be a list"),
    ],
)
def test_a_refusal_names_its_cause_and_line(changed, cause):
    with pytest.raises(BadOdds, match=f"^Line .*{cause}"):
        table(**changed)


def test_a_pot_has_no_cap_on_prizes():
    with pytest.raises(BadOdds, match="shared out whole"):
        read_odds(POT.format(top="max_prize = 5000", more=""))
