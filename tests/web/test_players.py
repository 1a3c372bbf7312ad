"""A player's page, what is announced, and whose chips may be seen."""

from datetime import timedelta

import pytest

from bank.accounts.duty import issue_desk_code
from bank.cashier.merging import merge
from tests.support.club import ALWAYS_TRIPLES
from tests.support.sheets import begin_season, score_game


@pytest.fixture
def table(club):
    return club.table(ALWAYS_TRIPLES.replace("3 for 1", "111 for 1"), uses_real_dice=True)


def test_a_players_page_has_their_figures_form_place_and_games(club, visit, table, monkeypatch):
    monkeypatch.setattr("bank.web.pages.players.GAMES_ON_A_PAGE", 2)
    ann = club.player("<Ann>")
    phone = visit(ann)
    assert "No game has been finished" in phone.get(f"/players/{ann.id}").text
    for player, total in ((ann, 10), (ann, 41), (club.player("Bob"), 50), (ann, 30)):
        score_game(club, table, {player: total})
    begin_season(club, "average")
    page = phone.get(f"/players/{ann.id}")
    assert page.document.one(id="career").text == (
        "Games 3 Straights made 2 Best total 41 The club record is 50 Average total 27.0"
    )
    assert "Spring: 2nd place" in page.text and "<Ann>" in page.text
    heights = [float(dot["cy"]) for dot in page.document.one("figure").all("circle")]
    assert heights[0] > heights[2] > heights[1]
    (older,) = (link["href"] for link in page.document.all("a") if link.text == "Older games")
    last_page = phone.get(older).document.one(id="games")
    assert [link["href"] for link in last_page.one("tbody").all("a")] == ["/games/1"]
    assert phone.get(f"/players/{club.banker.id}").status == 404


def test_a_merged_accounts_games_and_address_lead_to_the_one_kept(club, visit, table):
    old, kept = club.player("Annie"), club.player("Ann Lee")
    score_game(club, table, {old: 40})
    score_game(club, table, {kept: 10})
    club.do(merge, old.id, kept.id, "Signed up twice", club.banker, club.now)
    page = visit(kept).get(f"/players/{old.id}")
    assert page.document.one("h1").text == "Ann Lee"
    assert "Games 2 Straights made 1 Best total 40 The club record Average total 25.0" in page.text


def test_desk_duty_shows_a_members_own_phone_nothing_more_of_others(club, visit, table):
    ann, bob = club.player(), club.player("Bob")
    score_game(club, table, {ann: 30}, fee=7)
    club.do(issue_desk_code, bob.id, club.banker, club.now)
    text = visit(bob).get(f"/players/{ann.id}").text
    assert "Best total 30" in text and "777" not in text


def test_bests_are_announced_on_the_phone_and_the_scoreboard(club, visit):
    table = club.table(ALWAYS_TRIPLES, uses_real_dice=True)
    ann, bob = club.player(), club.player("Bob")
    phone = visit(ann)
    score_game(club, table, {bob: 100})
    score_game(club, table, {ann: 10})
    for total, on_the_phone, on_the_board in (
        (90, "A new personal best! Your old one was 10.", "Personal best! Ann with 90"),
        (101, "A new club record! The old one was 100.", "Club record! Ann with 101"),
    ):
        club.now += timedelta(minutes=1)
        assert not phone.get("/board").document.one(id="big-win").text
        assert on_the_phone in phone.get(f"/games/{score_game(club, table, {ann: total})}").text
        assert on_the_board in phone.get("/board").document.one(id="big-win").text


def test_a_new_banks_scoreboard_cheers_no_ordinary_total(club, visit):
    table, ann = club.table(ALWAYS_TRIPLES, uses_real_dice=True), club.player()
    cheers = []
    for total in (40, 55, 70, 89, 90):
        club.now += timedelta(minutes=1)
        score_game(club, table, {ann: total})
        cheers.append(visit(ann).get("/board").document.one(id="big-win").text)
    assert cheers == ["", "", "", "", "Club record! Ann with 90"]


@pytest.mark.parametrize("ranked_by", [None, "points", "chips"])
def test_others_see_winnings_only_in_a_season_of_chips(club, visit, table, ranked_by):
    ann = club.player(chips=5000)
    game = score_game(club, table, {ann: 30}, fee=7)
    if ranked_by:
        begin_season(club, ranked_by)
    paths = ("/board", f"/games/{game}", f"/games/{game}/replay", f"/players/{ann.id}")

    def telling(person):
        visitor = visit(person)
        texts = {path: visitor.get(path).text for path in paths}
        assert not any("5,770" in text for text in texts.values())
        return {path for path, text in texts.items() if "777" in text or "+770" in text}

    assert telling(club.player("Bob")) == (set(paths[:3]) if ranked_by == "chips" else set())
    assert telling(ann) >= set(paths[1:])
