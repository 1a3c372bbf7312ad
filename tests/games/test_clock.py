from datetime import timedelta
from functools import partial

import pytest

from bank.accounts import Role
from bank.games.clock import run_out, set_more_time
from bank.games.playing import make_move, set_autopilot
from bank.ledger import escrow_account
from bank.ops.scheduler import tick
from bank.refusals import NotAllowed, Refusal, StaleMove, TablePaused
from bank.rules import Pace, Throw
from bank.store.models import Status
from bank.tables.managing import pause_room, pause_table
from tests.games.company import (
    assert_sound,
    frames,
    gather,
    in_order,
    play_a_frame,
    refused,
    seat,
    to_move,
    wait,
)
from tests.support.club import ALWAYS_LOSES, ALWAYS_TRIPLES
from tests.support.races import at_once, refusals


def marks(club, game, player):
    return [made.is_by_the_service for made in seat(club, game, player).moves]


def test_a_minute_covers_a_whole_frame_and_then_the_service_finishes_and_marks_it(club):
    game, _ = gather(club)
    first, second = in_order(club, game)
    wait(club, 50)
    club.move(game)
    wait(club, 9)
    assert frames(club, game) == [0, 0]
    wait(club, 1)
    assert frames(club, game) == [1, 0]
    own, *played_for = marks(club, game, first)
    assert not own and set(played_for) == {True}
    assert seat(club, game, second).deadline == club.now + timedelta(seconds=60)

    play_a_frame(club, game)
    assert to_move(club, game) == [first]
    club.finish(game)
    assert marks(club, game, first).count(True) == len(played_for)
    assert_sound(club)


def test_a_player_with_more_time_has_it_now_after_a_pause_and_in_later_games(club):
    game, _ = gather(club)
    first, second = in_order(club, game)
    with refused(club, game, Refusal):
        club.do(set_more_time, game, first.id, True, first, club.now)
    wait(club, 50)
    club.do(set_more_time, game, first.id, True, club.banker, club.now)
    wait(club, 179)
    assert frames(club, game) == [0, 0]
    wait(club, 1)
    assert frames(club, game) == [1, 0]
    wait(club, 60)
    assert frames(club, game) == [1, 1]

    # No server runs for ten minutes.
    club.now += timedelta(minutes=10)
    wait(club, 179)
    assert frames(club, game) == [1, 1]
    wait(club, 1)
    assert frames(club, game) == [2, 1]

    alone = club.table(turn_seconds=20)
    later = club.enter(alone, first)
    assert seat(club, later, first).deadline == club.now + timedelta(seconds=60)
    club.do(set_more_time, later, first.id, False, club.banker, club.now)
    assert seat(club, later, first).deadline == club.now + timedelta(seconds=60)
    play_a_frame(club, later)
    assert seat(club, later, first).deadline == club.now + timedelta(seconds=20)
    assert not seat(club, game, second).has_more_time


def test_playing_together_each_has_a_clock_of_their_own(club):
    game, (ann, _) = gather(club, ALWAYS_TRIPLES, pace=Pace.TOGETHER, turn_seconds=20)
    wait(club, 10)
    club.do(make_move, game, 0, Throw(), ann, club.now)
    while frames(club, game)[0] == 0:
        if (move := club.next_move(game))[2] == ann:
            club.do(make_move, game, *move, club.now)
    wait(club, 10)
    assert frames(club, game) == [1, 1]
    wait(club, 10)
    assert frames(club, game) == [2, 1]


def test_a_game_that_everyone_abandons_is_played_out_and_lost(club):
    game, players = gather(club, ALWAYS_LOSES, turn_seconds=5)
    wait(club, 14 * 5)
    assert club.game(game).status is Status.SETTLED
    assert list(map(club.balance, players)) == [90, 90]
    assert_sound(club)


def test_finish_for_me_plays_each_turn_as_it_comes_until_the_player_takes_over(club):
    game, _ = gather(club)
    first, _ = in_order(club, game)
    club.do(set_autopilot, game, first.id, True, first, club.now)
    assert frames(club, game) == [1, 0]
    play_a_frame(club, game)
    assert frames(club, game) == [2, 1] and set(marks(club, game, first)) == {True}
    club.do(set_autopilot, game, first.id, False, first, club.now)
    play_a_frame(club, game)
    assert frames(club, game) == [2, 2] and to_move(club, game) == [first]


def test_taking_over_again_and_again_buys_no_time(club):
    game, _ = gather(club)
    first, _ = in_order(club, game)
    for _ in range(3):
        club.do(set_autopilot, game, first.id, False, first, club.now)
        wait(club, 20)
    assert frames(club, game) == [1, 0]


def test_only_the_desk_plays_out_someone_else(club):
    game, (ann, bob) = gather(club)
    for meddler in (bob, club.person("Auditor", Role.AUDITOR)):
        with refused(club, game, NotAllowed):
            club.do(set_autopilot, game, ann.id, True, meddler, club.now)
    club.do(set_autopilot, game, ann.id, True, club.person("Cashier", Role.CASHIER), club.now)
    assert club.finish(game).status is Status.SETTLED
    assert (set(marks(club, game, ann)), set(marks(club, game, bob))) == ({True}, {False})
    assert_sound(club)


def test_a_game_with_no_clock_is_played_out_a_day_after_its_last_move(club):
    game, (ann,) = gather(club, ALWAYS_LOSES, 1)
    club.now += timedelta(hours=20)
    club.move(game)
    club.now += timedelta(days=1, minutes=-2)
    wait(club, 119)
    assert seat(club, game, ann).step == 1
    wait(club, 1)
    assert club.game(game).status is Status.SETTLED
    assert (club.balance(ann), club.balance(escrow_account(game))) == (90, 0)
    assert_sound(club)


@pytest.mark.parametrize("whole_room", [False, True])
def test_a_pause_stops_moves_and_clocks_and_ends_with_a_full_turn(club, whole_room):
    game, (ann, _) = gather(club)
    elsewhere = club.enter(club.table(ALWAYS_TRIPLES, turn_seconds=60), ann)
    pausing = (pause_room,) if whole_room else (pause_table, club.game(game).table.id)
    with refused(club, game, NotAllowed):
        club.do(*pausing, True, ann, club.now)
    wait(club, 50)
    club.do(*pausing, True, club.banker, club.now)
    with refused(club, game, TablePaused):
        club.move(game)
    wait(club, 65)
    assert frames(club, elsewhere) == [0 if whole_room else 1]
    club.do(*pausing, False, club.banker, club.now)
    wait(club, 59)
    assert frames(club, game) == [0, 0]
    wait(club, 1)
    assert frames(club, game) == [1, 0]


def test_an_hours_outage_times_nobody_out_whichever_process_wakes_first(club):
    game, _ = gather(club)
    wait(club, 50)
    club.now += timedelta(hours=1)
    at_once(*[partial(tick, club.store, club.now)] * 4)
    wait(club, 59)
    assert frames(club, game) == [0, 0]
    wait(club, 1)
    assert frames(club, game) == [1, 0]


def test_a_deadline_fires_once_however_many_see_it(club, caplog):
    game, _ = gather(club)
    wait(club, 59)
    club.now += timedelta(seconds=1)
    at_once(*[partial(tick, club.store, club.now)] * 4)
    assert frames(club, game) == [1, 0] and not caplog.records
    late = partial(club.do, run_out, game, club.now + timedelta(seconds=60))
    assert sorted(at_once(late, late, late)) == [False, False, True]
    assert frames(club, game) == [1, 1]


def test_the_clock_and_the_player_at_one_instant_make_one_move(club):
    game, _ = gather(club)
    first, _ = in_order(club, game)
    wait(club, 59)
    club.now += timedelta(seconds=1)
    outcomes = at_once(
        partial(club.do, make_move, game, 0, Throw(), first, club.now),
        partial(club.do, run_out, game, club.now),
    )
    opening, *rest = marks(club, game, first)
    assert refusals(outcomes) == ([StaleMove] if opening else [])
    assert all(rest) and frames(club, game) == [1, 0]
    club.finish(game)
    assert_sound(club)
