from functools import partial

import pytest

from bank.games.entering import Entrant, enter
from bank.odds import read_odds
from bank.refusals import BadTable, NotAllowed, NotFound, TableClosed
from bank.rules import Pace
from bank.tables.managing import TablePlan, list_tables, open_table, reprice_table, set_table_open
from bank.tables.publishing import publish
from tests.support.club import ALWAYS_LOSES, ALWAYS_TRIPLES, POT
from tests.support.races import at_once, refusals


def test_a_player_is_offered_one_game_of_their_own_however_often_they_look(club):
    ann, bob, table = club.player("Ann"), club.player("Bob"), club.table()
    offered = set(at_once(*[partial(club.offer, table, ann)] * 4))
    assert len(offered) == 1
    assert club.offer(table, bob) not in offered


def test_new_odds_spare_a_paid_game_and_withdraw_an_unpaid_offer(club):
    ann, bob, table = club.player("Ann"), club.player("Bob"), club.table(ALWAYS_TRIPLES)
    paid, shown = club.enter(table, ann), club.offer(table, bob)
    club.do(reprice_table, table, club.odds(ALWAYS_LOSES), club.banker, club.now)
    assert club.game(club.offer(table, bob)).odds.name == "Mean"
    with pytest.raises(NotFound, match="changed its odds"):
        club.do(enter, shown, Entrant(bob, 10), bob, club.now)
    club.finish(paid)
    assert (club.balance(ann), club.balance(bob)) == (120, 100)


def test_a_fee_that_races_new_odds_gets_the_odds_shown_or_is_refused(club):
    ann, mean = club.player(), club.odds(ALWAYS_LOSES)
    for _ in range(5):
        table, chips = club.table(ALWAYS_TRIPLES), club.balance(ann)
        game = club.offer(table, ann)
        outcomes = at_once(
            partial(club.do, enter, game, Entrant(ann, 10), ann, club.now),
            partial(club.do, reprice_table, table, mean, club.banker, club.now),
        )
        if refusals(outcomes):
            assert (refusals(outcomes), club.balance(ann)) == ([NotFound], chips)
        else:
            assert (club.game(game).odds.name, club.balance(ann)) == ("Generous", chips - 10)


def test_a_closed_table_takes_no_fees_but_its_games_finish(club):
    ann, table = club.player(), club.table(ALWAYS_TRIPLES)
    game = club.enter(table, ann)
    club.do(set_table_open, table, False, club.banker)
    assert club.read(list_tables) == []
    with pytest.raises(TableClosed):
        club.offer(table, ann)
    assert club.finish(game).seats[0].payout == 30


def test_only_the_banker_sets_tables_and_only_ones_that_can_be_played(club):
    ann, table, pot = club.player(), club.table(), club.odds(POT)
    at_once_pace = next(pace for pace in Pace if pace is not Pace.TURNS)
    for plan in ({"seats": 0}, {"seats": 1}, {"seats": 101}, {"seats": 2, "pace": at_once_pace}):
        with pytest.raises(BadTable):
            club.do(open_table, TablePlan("Pot", pot, **plan), club.banker, club.now)
    with pytest.raises(BadTable):
        club.do(reprice_table, table, pot, club.banker, club.now)
    for call in (
        (open_table, TablePlan("Pot", pot, 2), ann, club.now),
        (reprice_table, table, pot, ann, club.now),
        (set_table_open, table, False, ann),
        (publish, read_odds(POT), ann, club.now),
    ):
        with pytest.raises(NotAllowed):
            club.do(*call)
