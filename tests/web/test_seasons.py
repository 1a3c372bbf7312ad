"""Naming a season, and reading its standings and its nights."""

import csv
from datetime import timedelta

import pytest

from bank.accounts.membership import erase
from bank.cashier.transfers import Transfer, withdraw
from bank.games.real_dice import correct_sheets
from bank.reports.standings import standings
from bank.rules import Point
from bank.seasons.calendar import list_seasons
from bank.seasons.planning import FinalPlan, open_final
from bank.seasons.standings import ranked
from bank.tables.managing import get_table
from tests.support.club import ALWAYS_TRIPLES
from tests.support.sheets import begin_season, end_night, score_game


@pytest.fixture
def players(club):
    table = club.table(ALWAYS_TRIPLES.replace("3 for 1", "78 for 1"), uses_real_dice=True)
    players = [club.player(name) for name in ("=Ann", "<Bob>", "Cy", "Di")]
    for player, total in zip(players, (50, 40, 40, 30), strict=True):
        score_game(club, table, {player: total})
    return players


def rows(page):
    return [row.text for row in page.document.one("tbody").all("tr")]


def test_a_mistyped_season_keeps_what_was_typed_and_can_be_changed_later(club, visit, players):
    banker = visit(club.banker)
    page = banker.press("Save", at="/seasons", name="Spring", ranked_by="points", points="3.5 1")
    assert "whole numbers" in page.error_beside("points") and page.typed_in("name") == "Spring"
    page = banker.press("Save", points="3 2")
    assert rows(page) == [
        "1 =Ann 1 50 50.0 3",
        "2 <Bob> 1 40 40.0 2",
        "2 Cy 1 40 40.0 2",
        "4 Di 1 30 30.0 0",
    ]
    assert banker.get("/seasons/1/change").typed_in("points") == "3, 2"
    assert rows(banker.press("Save", ranked_by="best"))[0] == "1 =Ann 1 50.0 50"


def test_long_standings_come_in_pages_and_name_my_place(club, visit, players, monkeypatch):
    monkeypatch.setattr("bank.web.pages.seasons.PLACES_ON_A_PAGE", 2)
    begin_season(club, "average")
    phone = visit(players[3])
    page = phone.get("/seasons")
    assert "You are in 4th place" in page.text and len(rows(page)) == 2
    links = {link.text: link["href"] for link in page.document.all("a")}
    assert rows(phone.get(links["Next places"])) == ["2 Cy 1 40 40.00", "4 Di 1 30 30.00"]
    assert len(rows(phone.get(links["Show everyone"]))) == 4


@pytest.mark.parametrize("ranked_by", ["points", "chips"])
def test_the_page_board_and_export_show_chips_only_in_a_season_of_chips(
    club, visit, players, ranked_by
):
    begin_season(club, ranked_by)
    phone = visit(players[3])
    saved = phone.get("/seasons/1/standings.csv").html
    assert list(csv.reader(saved.splitlines()))[1][:3] == ["1", str(players[0].id), "'=Ann"]
    board = visit().get("/board").document.one(id="season").text
    assert board.startswith("Spring 1. =Ann")
    for text in (saved, board, phone.get("/seasons/1").text):
        assert ("770" in text) == (ranked_by == "chips")


def play_the_final(club, season, players):
    table = club.do(open_final, season.id, FinalPlan(players=2), club.banker, club.now).id
    club.finish([club.enter(table, each) for each in players[:3]][-1])
    return table


def test_a_closed_nights_ranking_follows_a_ruling_as_its_points_do(club, visit, players):
    begin_season(club, "points")
    end_night(club)
    banker = visit(club.banker)
    read_out = rows(banker.get("/nights/1/ranking"))
    assert read_out == [
        "1. =Ann 1 50 +770",
        "2. <Bob> 1 40 +770",
        "2. Cy 1 40 +770",
        "4. Di 1 30 +770",
    ]
    club.do(correct_sheets, 4, {(1, Point("6")): 5}, "Misread", club.banker, club.now)
    now, then = banker.get("/nights/1/ranking").document.all("tbody")
    assert [row.text for row in then.all("tr")] == read_out
    assert [row.text for row in now.all("tr")][:2] == ["1. Di 1 54 +770", "2. =Ann 1 50 +770"]
    assert "Di 1 54 +770" in banker.get("/nights/1/ranking").text
    assert "Di 1 54 54.0 10" in rows(banker.get("/seasons/1"))[0]


def test_a_final_closes_once_played_and_changes_neither_ranking_nor_points(club, visit, players):
    season, banker = begin_season(club, "points"), visit(club.banker)
    before = club.read(standings, 1), club.read(ranked, season)
    table = play_the_final(club, season, players)
    assert (club.read(standings, 1), club.read(ranked, season)) == before
    assert not club.read(get_table, table).is_open
    row = banker.get("/house").document.one("li", **{"data-row": str(table)})
    assert "closed" in row.text and [each.text for each in row.all("button")] == ["Pause"]
    end_night(club)
    assert rows(banker.get("/nights/1/ranking"))[0] == "1. =Ann 1 50 +770"


def test_different_places_show_different_averages_everywhere(club, visit, monkeypatch):
    monkeypatch.setattr("bank.web.pages.seasons.PLACES_ON_A_PAGE", 1)
    table = club.table(ALWAYS_TRIPLES, uses_real_dice=True)
    for name, games, over in (("Ann", 13, 5), ("Bob", 8, 3)):
        player = club.player(name, 1000)
        for total in [37 + over] + [37] * (games - 1):
            score_game(club, table, {player: total})
    begin_season(club, "average")
    phone = visit(player)
    assert rows(phone.get("/seasons/1")) == ["1 Ann 13 42 37.385"]
    assert rows(phone.get("/seasons/1?after=1")) == ["2 Bob 8 40 37.375"]
    assert "1. Ann37.385 2. Bob37.375" in visit().get("/board").text
    saved = csv.DictReader(phone.get("/seasons/1/standings.csv").html.splitlines())
    assert [row["score"] for row in saved] == ["37.385", "37.375"]


def test_an_overlap_is_pointed_out_before_the_season_is_saved(club, visit):
    spring, banker = begin_season(club, "best"), visit(club.banker)
    last = spring.last_day
    days = {"first_day": str(last), "last_day": str(last + timedelta(30))}
    page = banker.press("Save", at="/seasons/new", name="Summer", **days)
    assert "Spring" in page.document.one(id="overlap").text and page.typed_in("name") == "Summer"
    begin_season(club, "best", name="Cup")
    assert "Cup" in banker.press("Save the season anyway").document.one(id="overlap").text
    assert len(club.read(list_seasons)) == 2
    assert "The season is saved." in banker.press("Save the season anyway").notices
    days = {"first_day": str(last + timedelta(31)), "last_day": str(last + timedelta(60))}
    page = banker.press("Save", at="/seasons/new", name="Autumn", **days)
    assert "The season is saved." in page.notices


def test_a_season_made_by_mistake_is_deleted_and_the_true_one_is_back(club, visit, players):
    spring, banker = begin_season(club, "points"), visit(club.banker)
    before = club.read(ranked, spring)
    play_the_final(club, begin_season(club, "best", name="Oops"), players)
    assert visit(players[0]).get("/seasons").path == "/seasons/2"
    form = banker.get("/seasons/2/delete").fill("Delete")
    assert "Oops is deleted." in banker.send(form).notices
    assert "no longer here" in banker.send(form).notices
    assert visit(players[0]).get("/seasons").path == "/seasons/1"
    assert (
        rows(banker.press("Save", at="/seasons/1/change")) and club.read(ranked, spring) == before
    )
    assert banker.press("Delete", at="/seasons/1/delete").path == "/house"


def test_a_season_is_not_deleted_from_under_its_open_final(club, visit, players):
    season, banker = begin_season(club, "best"), visit(club.banker)
    form = banker.get("/seasons/1/delete").fill("Delete")
    club.do(open_final, season.id, FinalPlan(), club.banker, club.now)
    assert "final is still open" in banker.send(form).text
    assert len(club.read(list_seasons)) == 1


def test_someone_who_has_left_keeps_a_place_but_no_link(club, visit, players):
    ann, bob, *_ = players
    begin_season(club, "best")
    club.do(withdraw, Transfer(ann.id, club.balance(ann)), club.banker, club.now)
    club.do(erase, ann.id, club.banker, club.now)
    visitor = visit(bob)
    page = visitor.get("/seasons/1")
    links = [link["href"] for link in page.document.one("tbody").all("a")]
    assert len(rows(page)) == 4 and [visitor.get(link).status for link in links] == [200] * 3


def test_the_lobby_names_a_finals_prize_rather_than_its_return(club, visit, players):
    begin_season(club, "best")
    visit(club.banker).press("Open the final", at="/seasons/1")
    assert "fee 10 · the house adds 100" in visit(players[0]).get("/lobby").text
