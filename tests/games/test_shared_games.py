from functools import partial

import pytest

from bank.fairness import BANK_SEAT
from bank.games.playing import make_move, set_autopilot
from bank.ledger import HOUSE, escrow_account
from bank.nights.closing import wind_up
from bank.refusals import BadTable, GameNotStarted, GameOver, IllegalMove, NotYourTurn, StaleMove
from bank.reports.standings import best_totals, biggest_wins
from bank.rules import Pace, Pass, Throw, play_bank
from bank.store.models import Status
from tests.games.company import (
    assert_sound,
    frames,
    gather,
    in_order,
    play_a_frame,
    refused,
    to_move,
)
from tests.support.books import entries_of
from tests.support.club import ALWAYS_TRIPLES, BEAT_THE_BANK, POT
from tests.support.races import at_once, refusals

BY_TOTAL = """
name = "Steps"
kind = "pay-table"
[pays]
"0-49" = "1 for 1"
"50-64" = "2 for 1"
"65+" = "4 for 1"
"""


def assert_paid(club, game, players, fee, payouts):
    assert game.status is Status.SETTLED
    assert [seat.payout for seat in game.seats] == payouts
    assert [club.balance(player) for player in players] == [100 - fee + paid for paid in payouts]
    assert club.balance(HOUSE) == 100_000 + fee * len(players) - sum(payouts)
    assert club.balance(escrow_account(game.id)) == 0
    assert len(entries_of(club.store, "settlement")) == 1
    assert_sound(club)


@pytest.mark.parametrize("pace", Pace)
def test_a_pay_table_pays_each_player_by_their_own_total(club, pace):
    game, players = gather(club, BY_TOTAL, 4, pace=pace)
    game = club.finish(game)
    due = [10 if seat.total < 50 else 20 if seat.total < 65 else 40 for seat in game.seats]
    assert len(set(due)) > 1
    assert_paid(club, game, players, 10, due)


def test_everyone_meets_one_sheet_of_the_banks_with_its_head_start(club):
    game, players = gather(club, BEAT_THE_BANK, 4, pace=Pace.TOGETHER)
    game = club.finish(game)
    bank = play_bank(game.odds.rules, game.dice_source.roll_for(BANK_SEAT)).sheet.total + 5
    due = [20 if seat.total > bank else 10 if seat.total == bank else 0 for seat in game.seats]
    assert_paid(club, game, players, 10, due)


def test_a_pot_is_split_by_place_and_the_house_takes_only_the_rake(club):
    game, players = gather(club, POT, 3, fee=100)
    game = club.finish(game)
    totals = sorted((seat.total for seat in game.seats), reverse=True)
    prizes = dict(zip(totals, (200, 85, 0), strict=True))
    assert len(prizes) == 3
    assert_paid(club, game, players, 100, [prizes[seat.total] for seat in game.seats])
    assert [seat.total for seat in club.read(best_totals, 1)] == totals
    assert [seat.won for seat in club.read(biggest_wins, 1)] == [100]


def test_a_hundred_play_at_once_and_are_paid_in_one_entry(club):
    with pytest.raises(BadTable, match="1 to 100"):
        club.table(ALWAYS_TRIPLES, seats=101)
    table = club.table(ALWAYS_TRIPLES, seats=100, pace=Pace.TOGETHER)
    players = [club.player(f"Player {number}") for number in range(100)]
    (game,) = {club.enter(table, player) for player in players}
    assert to_move(club, game) == players
    wind_up_one = partial(club.do, wind_up, game, club.banker, club.now)
    # A seat to a transaction, so that others' taps get in between.
    assert [wind_up_one() for _ in players] == [True] * 99 + [False]
    assert_paid(club, club.game(game), players, 10, [30] * 100)


def test_turns_go_round_a_frame_at_a_time(club):
    game, _ = gather(club, count=3)
    for player in in_order(club, game) * 2:
        assert to_move(club, game) == [player]
        play_a_frame(club, game)
    assert frames(club, game) == [2, 2, 2]


def test_moves_made_together_all_count_and_the_last_ones_settle_once(club):
    game, players = gather(club, ALWAYS_TRIPLES, 4, pace=Pace.TOGETHER)
    throws = [partial(club.do, make_move, game, 0, Throw(), each, club.now) for each in players]
    assert refusals(at_once(*throws)) == []
    assert len({seat.moves[0][0] for seat in club.game(game).seats}) == 4
    finishes = [
        partial(club.do, set_autopilot, game, each.id, True, each, club.now) for each in players
    ]
    assert refusals(at_once(*finishes)) == []
    assert_paid(club, club.game(game), players, 10, [30] * 4)


def test_a_wrong_move_is_refused_by_name_and_changes_nothing(club):
    game, _ = gather(club)
    first, second = in_order(club, game)
    later = club.now.replace(second=20)
    for step, move, player, refusal in (
        (0, Throw(), second, NotYourTurn),
        (1, Throw(), first, StaleMove),
        (0, Pass(), first, IllegalMove),
    ):
        with refused(club, game, refusal):
            club.do(make_move, game, step, move, player, later)
    step = club.finish(game).seat_of(first.id).step
    with refused(club, game, GameOver):
        club.do(make_move, game, step, Throw(), first, club.now)


def test_nobody_moves_before_the_start(club):
    game, (ann, _) = gather(club, seats=3)
    with refused(club, game, GameNotStarted):
        club.do(make_move, game, 0, Throw(), ann, club.now)
    with refused(club, game, GameNotStarted):
        club.do(set_autopilot, game, ann.id, True, ann, club.now)


def test_a_tie_across_first_and_second_place_leaves_no_chip_over(club):
    game, players = gather(club, POT, 4, fee=25)
    for player in players:
        club.do(set_autopilot, game, player.id, True, player, club.now)
    game = club.game(game)
    assert ([seat.total for seat in game.seats], game.order) == ([75, 59, 75, 71], (2, 1, 3, 4))
    assert_paid(club, game, players, 25, [48, 0, 47, 0])
