"""Naming a season, and reading its standings and its nights."""

import csv

import pytest

from bank.accounts.membership import erase
from bank.cashier.transfers import Transfer, withdraw
from bank.games.corrections import correct_sheets
from bank.rules import Point
from tests.support.club import ALWAYS_TRIPLES
from tests.support.sheets import begin_season, end_night, score_game


@pytest.fixture
def players(club):
    table = club.table(ALWAYS_TRIPLES.replace("3 for 1", "78 for 1"), is_scored=True)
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


def test_a_closed_night_keeps_its_whole_ranking_whatever_is_ruled_later(club, visit, players):
    end_night(club)
    club.do(correct_sheets, 4, {(1, Point("6")): 5}, "Misread", club.banker, club.now)
    assert rows(visit(club.banker).get("/nights/1/ranking")) == [
        "1. =Ann 1 50 +770",
        "2. <Bob> 1 40 +770",
        "2. Cy 1 40 +770",
        "4. Di 1 30 +770",
    ]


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
    assert "fee 10 · prize 100" in visit(players[0]).get("/lobby").text
