from math import sqrt
from pathlib import Path

import pytest

from bank.odds import read_odds
from bank.odds.risk import MOST_GAMES, night_risk
from bank.odds.solver import best_return
from bank.refusals import BadInput

CASES = Path(__file__).parents[1] / "cases/odds"
SATURDAY = read_odds((CASES / "saturday.toml").read_bytes())
EVENS = read_odds((CASES / "bank-head-start-0.toml").read_bytes())
WINS = 1.1441413993 / 2


def test_exact_figures():
    risk = night_risk(SATURDAY, 1100, 10, 100)
    assert risk.expected == pytest.approx(1000 * (1 - 0.9525946511))
    assert (risk.worst, risk.covered) == (-25_000, 4)
    assert night_risk(EVENS, 0, 10, 100).deviation == pytest.approx(200 * sqrt(WINS * (1 - WINS)))


def test_payouts_are_whole_chips():
    odds = read_odds("75+,3 to 2")
    assert night_risk(odds, 99, 1, 1).expected == pytest.approx(1 - 2 * best_return(odds) / 2.5)


def test_simulated_figures_match_a_case_worked_by_hand():
    # Ten chips fail before the fourth game after a win, or after a loss and two wins.
    risk = night_risk(EVENS, 10, 10, 4)
    assert risk.dry_chance == pytest.approx(WINS + (1 - WINS) * WINS**2, abs=0.012)
    # Play stops there, and no other night ends in a loss.
    assert risk.losing_chance == risk.dry_chance
    assert (risk.low, risk.median, risk.high, risk.dry_after) == (-10, -10, 20, 1)


def test_no_night_loses_more_than_the_bankroll():
    risk = night_risk(read_odds("0+,3 for 1"), 110, 10, 200)
    assert (risk.low, risk.high, risk.dry_chance, risk.dry_after) == (-100, -100, 1, 5)
    assert risk.expected == pytest.approx(-4000)


def test_a_long_night_is_close_to_the_bell_curve():
    risk = night_risk(SATURDAY, 10**6, 10, MOST_GAMES)
    for result, deviations in ((risk.low, -1.645), (risk.median, 0), (risk.high, 1.645)):
        assert (result - risk.expected) / risk.deviation == pytest.approx(deviations, abs=0.25)
    assert (risk.dry_chance, risk.nights) == (0, 1000)


def test_the_first_game_needs_its_reserve_and_the_last_leaves_none_to_meet():
    assert [night_risk(SATURDAY, chips, 10, 1).dry_chance for chips in (249, 250)] == [1, 0]


def test_a_table_that_cannot_lose_needs_no_reserve():
    risk = night_risk(read_odds("75+,push"), 0, 10, 50)
    assert (risk.covered, risk.worst, risk.dry_chance, risk.losing_chance) == (None, 0, 0, 0)


def test_the_seed_decides_the_simulation():
    first, again, other = (night_risk(SATURDAY, 500, 10, 30, seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("bankroll", "fee", "games", "field"),
    [(-1, 5, 5, "bankroll"), (5, 0, 5, "fee"), (5, 5, 0, "games"), (5, 5, MOST_GAMES + 1, "games")],
)
def test_bad_questions_name_their_field(bankroll, fee, games, field):
    with pytest.raises(BadInput) as refusal:
        night_risk(SATURDAY, bankroll, fee, games)
    assert refusal.value.field == field


def test_a_pot_has_no_risk_to_measure():
    with pytest.raises(BadInput, match="risks nothing"):
        night_risk(read_odds('kind = "pot"\n[pot]\nsplit = [100]'), 5, 5, 5)


def test_a_pot_with_added_chips_costs_the_house_until_it_runs_dry():
    pot = read_odds('kind = "pot"\n[pot]\nsplit = [100]\nrake = "10%"\nadded = 52')
    night = night_risk(pot, 500, 10, 20)
    assert (night.expected, night.worst, night.covered) == (-1000, -1000, 9)
    assert (night.dry_chance, night.dry_after, night.median) == (1, 9, -450)
