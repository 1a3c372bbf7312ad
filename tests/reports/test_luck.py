from math import comb

import numpy as np
import pytest

from bank.games.records import read_record
from bank.odds import read_odds
from bank.odds.solver import price
from bank.reports.luck import FALSE_ALARM, Trials, faces_thrown, luck_limit, returns_of
from bank.store.models import Night, Tally
from bank.tables.publishing import get_version
from tests.support.club import SATURDAY


@pytest.mark.parametrize("games", [1, 2, 5, 20, 300])
def test_luck_leaves_the_band_no_more_often_than_stated(games):
    outcomes = [(int(pays), chance) for pays, chance in price(read_odds(SATURDAY)).best.payouts]
    one = np.bincount([pays for pays, _ in outcomes], [chance for _, chance in outcomes])
    exact = np.array([1.0])
    for _ in range(games):
        exact = np.convolve(exact, one)
    low, high = (luck_limit([Trials(games, outcomes)], side) for side in (-1, 1))
    sums = np.arange(len(exact))
    assert exact[sums > high].sum() <= FALSE_ALARM
    assert exact[sums < low].sum() <= FALSE_ALARM
    # Nor is it so wide that it could never speak.
    assert high < 1.5 * np.searchsorted(exact.cumsum(), 1 - FALSE_ALARM)


def test_players_who_always_win_together_stay_in_the_band():
    high = luck_limit([Trials(400, [(0, 0.5), (2, 0.5)], company=10)], 1)
    assert sum(comb(40, won) for won in range(41) if won * 20 > high) / 2**40 <= FALSE_ALARM


def test_an_honest_bank_is_in_the_band_and_a_rigged_one_is_not(club):
    ann, table = club.player(chips=1000), club.table()
    games = [club.play(table, ann) for _ in range(4)]
    version = club.read(get_version, 1)
    honest = club.read(returns_of, version)
    assert honest.actual == sum(game.seats[0].payout for game in games) / 40
    assert honest.expected == pytest.approx(0.9525946511)
    assert honest.low <= honest.actual <= honest.high
    throws = [throw for game in games for throw in club.read(read_record, game.id)["throws"]]
    dice = [face for throw in throws for face in throw["dice"]]
    faces = club.read(faces_thrown)
    assert [face.count for face in faces] == [dice.count(face) for face in range(1, 7)]
    assert all(face.low <= face.actual <= face.high for face in faces)

    def rig(session):
        session.merge(Tally(odds_id=1, fee=10, company=1, sheets=2000, payouts=26_000))
        session.get(Night, 1).faces = [1000] * 5 + [1300]

    club.do(rig)
    assert (rigged := club.read(returns_of, version)).actual > rigged.high
    assert (sixes := club.read(faces_thrown)[5]).actual > sixes.high
