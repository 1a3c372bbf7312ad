"""The time for last games: its countdown, and the fees that it stops."""

from datetime import timedelta
from decimal import Decimal

import pytest

from bank.games.clock import beat
from bank.games.tallies import seconds_to_last_games, tonight
from bank.games.topics import versions_of
from bank.nights.cash_box import Count, close_night
from bank.nights.closing import set_last_games, stop_new_games
from bank.refusals import GamesStopped
from tests.support.databases import on_both_databases

TEN_MINUTES, YEAR = timedelta(minutes=10), timedelta(days=365)
PASSED = "The time for last games has passed"


def call(club):
    club.do(set_last_games, TEN_MINUTES, club.banker, club.now)


def left(club):
    return club.read(lambda session: seconds_to_last_games(tonight(session), club.now))


def set_clock(club, by):
    club.now += by
    club.do(beat, club.now)


@on_both_databases
def test_it_counts_down_and_then_stops_fees_but_not_games(club, visit):
    table, ann, bob = club.table(), club.player(), club.player("Bob")
    banker, phone = visit(club.banker), visit(bob)
    banker.press("Start the countdown", at="/nights/last-games", minutes="10")
    club.now += TEN_MINUTES - timedelta(seconds=65)
    for page in (phone.get("/lobby"), banker.get("/house"), visit().get("/board")):
        timer = page.document.one(role="timer")
        assert (timer["data-seconds"], timer.text) == ("65", "1:05")
    running, offered = club.enter(table, ann), club.offer(table, bob)
    club.now += timedelta(seconds=65)
    assert "no new ones can start" in phone.get("/lobby").text
    assert PASSED in phone.post(f"/games/{offered}", fee="10").text
    with pytest.raises(GamesStopped, match=PASSED):
        club.seat(table, club.walk_in("Wal"))
    assert club.balance(bob) == 100
    assert club.finish(running).is_over
    assert "That was the last game." in visit().get("/board").text
    assert "Done. No new game can start." in banker.get("/nights/1/close").text


def test_the_banker_changes_it_or_calls_it_off_and_every_phone_hears(club, visit):
    table, ann, banker = club.table(), club.player(), visit(club.banker)
    topic = [f"player-{ann.id}"]
    versions = [club.read(versions_of, topic)]
    call(club)
    versions.append(club.read(versions_of, topic))
    page = banker.press("Start the countdown", at="/nights/last-games", minutes="22:30")
    assert "whole number" in page.error_beside("minutes") and left(club) == 600
    banker.press("Start the countdown", minutes="2")
    assert left(club) == 120
    club.now += TEN_MINUTES
    versions.append(club.read(versions_of, topic))
    banker.press("Call it off", at="/house")
    versions.append(club.read(versions_of, topic))
    assert len(set(map(str, versions))) == 4
    club.play(table, ann)


def test_opening_the_doors_or_closing_the_night_clears_it(club):
    call(club)
    club.do(stop_new_games, False, club.banker, club.now)
    assert left(club) is None
    call(club)
    club.do(close_night, 1, Count(Decimal(0), Decimal(100_000)), club.banker, club.now)
    assert left(club) is None
    with pytest.raises(GamesStopped, match="Open the doors"):
        call(club)


@on_both_databases
@pytest.mark.parametrize("error", [YEAR, -YEAR])
@pytest.mark.parametrize("is_set_while_wrong", [True, False])
def test_a_wrong_clock_does_no_harm_once_it_is_right(club, error, is_set_while_wrong):
    table, ann = club.table(), club.player()
    if not is_set_while_wrong:
        call(club)
    set_clock(club, error)
    club.player("Bob")
    if is_set_while_wrong:
        call(club)
    set_clock(club, -error)
    assert left(club) == 600
    club.play(table, ann)
