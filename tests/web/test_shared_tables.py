from datetime import timedelta

import pytest

from bank.games.playing import set_autopilot
from bank.rules import Pace
from bank.web.pages.scoreboard import BoardSize
from tests.games.company import gather, in_order, play_a_frame, wait
from tests.support.club import ALWAYS_TRIPLES, BEAT_THE_BANK, POT
from tests.support.sheets import begin_season


def test_the_scoreboard_needs_no_sign_in_and_shows_sheets_and_wins_but_no_balance(club, visit):
    rich = club.player("<b>Rich</b>", 737)
    table = club.table(ALWAYS_TRIPLES)
    begin_season(club, "chips")
    total = club.play(table, rich, 13).seats[0].total
    game = club.enter(table, rich, 11)
    play_a_frame(club, game)
    board = visit().get("/board")
    assert rich.name in board.document.one(id="sheets").text
    feats = board.document.one(id="feats").text
    assert f"{rich.name}{total}" in feats and f"{rich.name}+26" in feats
    assert board.document.one("img")["alt"].startswith("QR code")
    assert club.game(game).server_seed.hex() not in board.html
    for page in (board, visit(rich).get("/board")):
        shown = page.document.one("body").text
        assert str(club.balance(rich)) not in shown and f"{club.balance('house'):,}" not in shown


def test_a_full_scoreboard_leaves_out_those_who_have_finished(club, visit, monkeypatch):
    monkeypatch.setattr(
        "bank.web.pages.scoreboard.LAYOUTS", [BoardSize("totals", rows=2, columns=2)]
    )
    game, (ann, *_) = gather(club, BEAT_THE_BANK, count=3, pace=Pace.TOGETHER)
    club.do(set_autopilot, game, ann.id, True, ann, club.now)
    shown = visit().get("/board").document.one(id="sheets").text
    assert "Bob" in shown and "Cy" in shown and "Ann" not in shown and "and 1 more" in shown


def test_reconnecting_does_not_restart_the_clock_and_a_sleeper_wakes_still_seated(club, visit):
    game, _ = gather(club)
    first, _ = in_order(club, game)
    for left in ("60", "40", "20"):
        phone = visit(first)
        assert phone.get(f"/games/{game}").document.one(role="timer")["data-seconds"] == left
        wait(club, 20)
    stale = phone.next_move()
    wait(club, 540)
    page = phone.send(stale)
    assert "moved on" in page.notices
    assert "Frame 6 of 7" in page.text and "Played by the computer" in page.text
    assert phone.send(phone.next_move()).notices == ""


def test_a_crowd_sees_which_of_anyones_frames_the_service_played(club, visit):
    table = club.table(seats=20, pace=Pace.TOGETHER)
    players = [club.player(f"Player {number}") for number in range(20)]
    (game,) = {club.enter(table, player) for player in players}
    assert "Played by the computer" not in visit(players[0]).get(f"/games/{game}").text
    club.do(set_autopilot, game, players[-1].id, True, club.banker, club.now)
    assert "Played by the computer" in visit(players[0]).get(f"/games/{game}").text


def test_two_friends_gather_play_and_must_each_pay_for_the_rematch(club, visit):
    club.table(BEAT_THE_BANK, seats=3)
    players = [club.player(name) for name in ("Ann", "Bob")]
    ann, bob = map(visit, players)
    ann.pay()
    assert "Waiting, 1 of 3: Ann" in bob.get("/lobby").text
    assert "fee back" in ann.press("Leave").notices and club.balance(players[0]) == 100
    here = ann.pay().path
    bob.press("Join them", at="/lobby")
    bob.press("Pay")
    assert "goes first" in bob.press("Start now").text
    ann.have_finished(here)
    assert "The bank's sheet" in bob.have_finished(here).text

    club.now += timedelta(minutes=1)
    balances = list(map(club.balance, players))
    offer = ann.press("Offer a rematch", at=here)
    assert "Ann offers a rematch" in bob.get(here).text
    assert bob.press("Join the rematch").path == offer.path != here
    assert list(map(club.balance, players)) == balances


@pytest.mark.parametrize(("odds", "pace"), [(POT, Pace.TURNS), (BEAT_THE_BANK, Pace.TOGETHER)])
def test_everyone_can_watch_every_frame_and_nobody_sees_the_seed(club, visit, odds, pace):
    game, players = gather(club, odds, pace=pace)
    seed = club.game(game).server_seed.hex()
    watchers = [visit(each) for each in (*players, club.player("Onlooker"), club.banker)]
    while not club.game(game).is_over:
        for watcher in watchers:
            page = watcher.get(f"/games/{game}")
            assert page.status == 200 and seed not in page.html
            assert "Ann" in page.html and "Bob" in page.html
        play_a_frame(club, game)
    assert all(each.get(f"/games/{game}").document.all(id="result") for each in watchers)
