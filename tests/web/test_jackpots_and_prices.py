"""A jackpot and a table's return read the same wherever they are shown."""

from datetime import timedelta

import pytest

from bank.accounts.logins import issue_token
from bank.cli.price_report import report
from bank.games.holds import decline
from bank.games.real_dice import correct_sheets
from bank.games.settling import void_game
from bank.odds import read_odds
from bank.odds.fitting import fit
from bank.odds.solver import price
from bank.refusals import BadTable
from bank.rules import Point
from bank.seasons.planning import FinalPlan, open_final
from bank.tables.jackpots import move_jackpot
from bank.tables.managing import reprice_table
from tests.support.club import ALWAYS_LOSES, POT
from tests.support.databases import on_both_databases
from tests.support.sheets import begin_season, end_night, score_game

CAPPED_POT = "fee = { min = 100, max = 200 }\n" + POT + "rake_cap = 2\n"


def snowball(start=100, total="80+"):
    return ALWAYS_LOSES + f'[jackpot]\ntotal = "{total}"\nstart = {start}\nper_game = 12\n'


@pytest.fixture
def ann(club):
    return club.player("Ann", 1000)


@pytest.fixture
def api_table(club, app):
    headers = {"Authorization": f"Bearer {club.do(issue_token, club.banker, None, club.now)[1]}"}
    return lambda table: app.test_client().get(f"/api/v1/tables/{table}", headers=headers).json


def reported(visitor, path="/audit/report"):
    card = visitor.get(path).document.one(id="jackpots")
    rows = [row.text for row in card.one("tbody").all("tr")]
    return rows + [win.text for win in card.all("p")]


@on_both_databases
def test_reports_show_the_prize_and_each_win_and_a_closed_night_stays_as_it_was(club, visit, ann):
    table, banker = club.table(snowball(), "Snowball", uses_real_dice=True), visit(club.banker)
    score_game(club, table, {ann: 30})
    assert reported(banker) == ["Snowball 100 12 112"]
    game = score_game(club, table, {ann: 80})
    end_night(club, pause=timedelta(0))
    night = ["Snowball 100 0 100", f"Ann won 124 at Snowball, in game {game}."]
    assert reported(banker) == reported(banker, "/nights/1") == night
    club.do(reprice_table, table, club.odds(snowball(300)), club.banker, club.now)
    club.do(correct_sheets, game, {(1, Point.H): 0}, "No H", club.banker, club.now)
    end_night(club, pause=timedelta(0))
    assert reported(banker, "/nights/1") == night
    assert reported(banker, "/nights/2") == [
        "Snowball 300 24 324",
        f"Ann won nothing at Snowball, in game {game}, corrected from 124.",
    ]
    assert reported(banker) == ["Snowball 300 24 324"]


def test_a_report_says_that_a_win_is_held_or_declined(club, visit, ann):
    table = club.table("approve_over = 50\n" + snowball(), uses_real_dice=True)
    game, banker = score_game(club, table, {ann: 80}), visit(club.banker)
    assert reported(banker)[1].endswith("The win is held for the banker.")
    club.do(decline, game, ann.id, "Loaded dice", club.banker, club.now)
    assert reported(banker)[1].endswith("The win was declined.")


@on_both_databases
def test_what_is_advertised_is_what_the_next_fee_plays_for(club, visit, api_table, ann):
    table, bob = club.table(snowball(), seats=2), club.player("Bob")
    game, phone, banker = club.enter(table, ann), visit(bob), visit(club.banker)
    club.do(reprice_table, table, club.odds(snowball(300)), club.banker, club.now)
    for prize in (100, 300):
        for path in ("/lobby", "/board", f"/games/{club.offer(table, bob)}"):
            assert f"Jackpot {prize}" in phone.get(path).text
        assert f"{prize} to be won" in banker.get("/house").text
        assert ("still plays version 1" in banker.page.text) is (prize == 100)
        assert reported(banker) == [f"Corner table {prize} 0 {prize}"]
        assert api_table(table)["jackpot"] == prize
        if prize == 100:
            club.do(void_game, game, "Start again", club.banker, club.now)


def test_moving_a_jackpot_waits_for_the_game_that_can_win_it(club, visit, ann):
    table, banker = club.table(snowball(total="300+")), visit(club.banker)
    club.play(table, ann)
    club.do(reprice_table, table, club.odds(snowball(total="0+")), club.banker, club.now)
    form = banker.get(f"/house/jackpots/{table}").fill("Move the chips", to="house", reason="Over")
    game = club.enter(table, ann)
    club.do(reprice_table, table, club.odds(), club.banker, club.now)
    assert f"12 chips that game {game} can still win." in banker.get("/house").text
    assert "when that game has ended" in banker.send(form).notices
    assert "when that game has ended" in banker.get(f"/house/jackpots/{table}").notices
    with pytest.raises(BadTable):
        club.do(move_jackpot, table, None, 12, "Over", club.banker, club.now)
    assert club.finish(game).seats[0].payout == 124
    assert "Jackpot! Ann" in visit().get("/board").text


def test_a_pots_price_counts_the_cap_everywhere(club, visit, api_table, ann):
    odds, table = read_odds(CAPPED_POT), club.table(CAPPED_POT, seats=2)
    assert (api_table(table)["best_return"], api_table(table)["lowest_return"]) == (0.99, 0.995)
    assert "99.0–99.5% back" in visit(ann).get("/lobby").text
    assert "pays back 99.0–99.5%" in visit(club.banker).get("/house").text
    assert "At a fee of 100: 99.0% for two" in visit(ann).get(f"/games/{club.offer(1, ann)}").text
    assert "fee of 100, the house keeps 1.0 when only two" in " ".join(report(odds, price(odds)))


@pytest.mark.parametrize("cap", [0, 2, 16, 50])
def test_fit_offers_only_a_rake_that_would_be_taken(cap):
    proposals = fit(read_odds(CAPPED_POT.replace("cap = 2", f"cap = {cap}")), 0.08)
    assert [each.terms.rake_from(200) for each in proposals] == [16]
    assert proposals[0].terms.rake_cap == (cap if cap >= 16 else None)


def test_house_gives_a_finals_prize_as_the_lobby_does(club, visit, ann):
    season = begin_season(club, "best")
    table = club.table(uses_real_dice=True, seats=2)
    score_game(club, table, {ann: 30, club.player("Bob"): 40})
    club.do(open_final, season.id, FinalPlan(), club.banker, club.now)
    assert "adds a prize of 100 chips" in visit(club.banker).get("/house").text
    assert "fee 10 · the house adds 100" in visit(ann).get("/lobby").text
