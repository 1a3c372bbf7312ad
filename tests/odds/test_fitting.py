from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

from bank.odds import read_odds
from bank.odds.fitting import fit
from bank.odds.round_odds import LADDER
from bank.odds.solver import best_return
from bank.refusals import BadOdds

CASES = Path(__file__).parents[1] / "cases/odds"


def case(name):
    return read_odds((CASES / f"{name}.toml").read_bytes())


def fitted(odds, edge, within):
    proposals = fit(odds, edge)
    edges = [1 - best_return(proposal) for proposal in proposals]
    assert 1 <= len(set(proposals)) == len(proposals) <= 3
    assert edges == sorted(edges)
    assert edge - 1e-12 <= edges[0] <= edge + within
    assert all(replace(proposal, terms=odds.terms) == odds for proposal in proposals)
    return proposals


@pytest.mark.parametrize(
    ("name", "edge", "within"),
    [
        ("saturday", 0.02, 0.005),
        ("saturday", 0.2, 0.005),
        ("steep-with-bonuses", 0.05, 0.005),
        ("fixed-order", 0.05, 0.01),
        ("consolation", 0.05, 0.006),
        ("consolation", 0.1, 0.005),
    ],
)
def test_a_pay_table_keeps_its_shape_at_round_odds(name, edge, within):
    odds = case(name)
    for proposal in fitted(odds, edge, within):
        assert replace(proposal.terms, bands=odds.terms.bands) == odds.terms
        pairs = list(zip(odds.terms.bands, proposal.terms.bands, strict=True))
        assert all(old.totals == new.totals and new.returns in LADDER for old, new in pairs)
        for (old, new), (other_old, other_new) in permutations(pairs, 2):
            assert old.returns < other_old.returns or new.returns >= other_new.returns


@pytest.mark.parametrize(("edge", "wording"), [(0.02, "15 to 4"), (0.1, "10 to 3")])
def test_finer_odds_are_used_when_one_prize_is_nearly_all_the_cost(edge, wording):
    closest = fitted(read_odds("80-139,2 to 1\n140+,25 to 1"), edge, 0.02)[0]
    assert closest.terms.bands[0].wording == wording


def test_equal_prizes_move_together_to_the_first_rung_that_is_safe():
    odds = case("exact-totals")
    assert [band.wording for band in odds.terms.bands] == ["9 to 1", "9 to 1"]
    assert best_return(odds) > 1
    (proposal,) = fitted(odds, 0.05, 0.05)
    assert [band.wording for band in proposal.terms.bands] == ["8 to 1", "8 to 1"]


def test_the_bank_is_given_a_head_start():
    closest = fitted(case("bank-head-start-0"), 0.038, 0.002)[0]
    assert closest.terms == case("bank-head-start-5").terms


def test_odds_too_mean_for_any_head_start_are_raised():
    odds = read_odds('kind = "beat-the-bank"\n[bank]\nodds = "1 to 5"')
    assert fitted(odds, 0.04, 0.05)[0].terms.returns > odds.terms.returns


@pytest.mark.parametrize(("edge", "rakes"), [(0.07, ["0.07"]), (0.0333, ["0.034", ".035", ".04"])])
def test_a_pot_is_fitted_by_its_rake(edge, rakes):
    odds = read_odds('kind = "pot"\n[pot]\nsplit = [100]')
    assert [pot.terms.rake for pot in fitted(odds, edge, 0.001)] == list(map(Fraction, rakes))


@pytest.mark.parametrize(
    "pays", ['"400+" = "evens"', '"0+" = "push"', '"90+" = "3:1"\n[bonus]\nhooligan = "900%"']
)
def test_nothing_is_proposed_when_nothing_fits(pays):
    assert fit(read_odds(f'kind = "pay-table"\n[pays]\n{pays}'), 0.05) == []


@pytest.mark.parametrize("edge", [-0.01, 1, float("nan")])
def test_an_impossible_edge_is_refused(edge):
    with pytest.raises(BadOdds, match="house edge"):
        fit(case("saturday"), edge)
