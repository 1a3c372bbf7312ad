from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from bank.accounts.limits import DAY, exclude, limits_of, lost_today, set_loss_limit
from bank.cashier import queue
from bank.cashier.reversals import reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Transfer, deposit, withdraw
from bank.games.clock import run_out
from bank.games.entering import Entrant, enter
from bank.games.holds import release
from bank.games.settling import void_game
from bank.refusals import BadAmount, Excluded, LimitReached
from bank.store.models import Status
from tests.support.club import ALWAYS_HELD, ALWAYS_LOSES
from tests.support.races import at_once, refusals

SECOND = timedelta(seconds=1)


def limit(club, player, chips):
    return club.do(set_loss_limit, chips, player, club.now).daily_loss


def in_force(club, player):
    return club.read(limits_of, player.id, club.now).daily_loss


def test_a_stricter_limit_applies_at_once_and_a_looser_one_after_a_day(club):
    ann = club.player()
    assert [limit(club, ann, chips) for chips in (50, 20, 80)] == [50, 20, 20]
    club.now += DAY - SECOND
    assert limit(club, ann, 80) == 20
    club.now += SECOND
    assert in_force(club, ann) == 80
    # Waiting for one looser limit earns nothing towards the next.
    assert limit(club, ann, None) == 80
    assert limit(club, ann, 70) == 70
    club.now += 2 * DAY
    assert in_force(club, ann) == 70
    for bad in (-1, 1.5, True, 10**30):
        with pytest.raises(BadAmount):
            limit(club, ann, bad)


def test_the_stricter_of_a_players_limit_and_the_bankers_cap_wins(club):
    ann, bob, table = club.player(), club.player("Bob"), club.table()
    club.do(revise_settings, {"loss_cap": 15}, club.banker, club.now)
    assert (limit(club, ann, 90), limit(club, bob, 5)) == (15, 5)
    with pytest.raises(LimitReached, match="fee can be 15 at most"):
        club.enter(table, ann, 16)


def test_a_limit_holds_when_several_games_are_entered_at_once(club):
    ann = club.player()
    limit(club, ann, 15)
    games = [club.offer(club.table(name=name), ann) for name in "ABCD"]
    pay = [partial(club.do, enter, game, Entrant(ann, 10), ann, club.now) for game in games]
    assert refusals(at_once(*pay)) == [LimitReached] * 3
    assert club.balance(ann) == 90


def test_a_fee_is_lost_until_it_is_returned_or_its_win_is_released(club):
    ann, table = club.player(), club.table(ALWAYS_HELD)
    game = club.enter(table, ann)
    assert club.read(lost_today, ann.id, club.now + 2 * DAY) == 10
    club.do(void_game, game, "Fire alarm", club.banker, club.now)
    assert club.read(lost_today, ann.id, club.now) == 0
    game = club.play(table, ann).id
    assert club.read(lost_today, ann.id, club.now) == 10
    club.do(release, game, club.banker, club.now)
    assert club.read(lost_today, ann.id, club.now) == -20


def test_neither_midnight_nor_daylight_saving_nor_a_wrong_clock_renews_a_limit(club):
    club.do(revise_settings, {"time_zone": "America/New_York"}, club.banker, club.now)
    # Half past eleven, on the night that the clocks go forward.
    club.now = evening = datetime(2026, 3, 8, 4, 30, tzinfo=UTC)
    ann, table = club.player(), club.table(ALWAYS_LOSES)
    limit(club, ann, 10)
    club.now -= 3 * DAY
    club.play(table, ann)
    for later in (timedelta(hours=1), DAY - SECOND):
        club.now = evening + later
        with pytest.raises(LimitReached):
            club.enter(table, ann)
    club.now = evening + DAY
    club.enter(table, ann)
    assert club.balance(ann) == 80


def test_the_desk_cannot_seat_a_player_past_their_limit(club):
    ann = club.player()
    limit(club, ann, 0)
    game = club.offer(club.table(uses_real_dice=True), ann)
    with pytest.raises(LimitReached):
        club.do(enter, game, Entrant(ann, 10), club.banker, club.now)


def test_exclusion_stops_play_and_buy_ins_but_not_a_running_game_or_a_cash_out(club):
    ann, table = club.player(), club.table(ALWAYS_LOSES)
    game = club.enter(table, ann)
    club.do(queue.ask, True, 20, ann, club.now)
    until = club.do(exclude, 7, ann, club.now)
    assert club.do(exclude, 1, ann, club.now) == until == club.now + 7 * DAY
    with pytest.raises(Excluded):
        club.enter(table, ann)
    with pytest.raises(Excluded):
        club.do(queue.confirm, club.read(queue.request_of, ann.id).id, None, club.banker, club.now)
    club.do(withdraw, Transfer(ann.id, 80), club.banker, club.now)
    assert club.do(run_out, game, club.now + 2 * DAY)
    assert (club.game(game).status, club.balance(ann)) == (Status.SETTLED, 10)
    club.now = until
    club.enter(table, ann)


def test_the_buy_in_cap_holds_at_two_tills_and_is_not_renewed_by_cashing_out(club):
    ann = club.player(chips=0)
    club.do(revise_settings, {"buy_in_cap": 100}, club.banker, club.now)
    buy = partial(club.do, deposit, Transfer(ann.id, 60), club.banker)
    club.do(reverse, buy(club.now).number, "Wrong player", club.banker, club.now)
    assert refusals(at_once(*[partial(buy, club.now)] * 2)) == [LimitReached]
    club.do(withdraw, Transfer(ann.id, 60), club.banker, club.now)
    with pytest.raises(LimitReached, match="Only 40 more"):
        buy(club.now)
    buy(club.now + DAY + SECOND)
    assert club.balance(ann) == 60
