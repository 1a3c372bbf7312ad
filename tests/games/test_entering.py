import hashlib
from functools import partial

import pytest

from bank.accounts import Role
from bank.cashier.joining import join
from bank.cashier.transfers import Transfer, deposit, withdraw
from bank.games.entering import Entrant, enter
from bank.games.offers import offer_game
from bank.ledger import HOUSE, escrow_account
from bank.refusals import (
    AlreadySeated,
    BadAmount,
    BadSeed,
    FeeOutOfRange,
    HouseCannotCover,
    NotAllowed,
    NotEnoughChips,
    StaffNeverPlay,
)
from tests.support.books import checked_journal, entries_of
from tests.support.club import Club
from tests.support.races import at_once, refusals


def paying(club, table, player, fee=10):
    game = club.offer(table, player)
    return partial(club.do, enter, game, Entrant(player, fee, "lucky"), player, club.now)


def test_the_fee_and_the_rest_of_the_top_prize_go_into_escrow(club):
    ann = club.player()
    game = club.game(club.enter(club.table(), ann, fee=10))
    balances = [club.balance(account) for account in (ann, HOUSE, escrow_account(game.id))]
    assert balances == [90, 100_000 - 250, 260]
    (fee,) = entries_of(club.store, "fee")
    assert fee["data"]["commitment"] == hashlib.sha256(game.server_seed).hexdigest()
    assert fee["data"]["seed_hash"] == hashlib.sha256(b"lucky").hexdigest()
    assert fee["data"]["odds"] == game.odds_id
    assert game.server_seed.hex() not in str(checked_journal(club.store))


def test_a_refused_entry_changes_nothing(club):
    ann, bob = club.player("Ann", chips=10), club.player("Bob")
    game = club.offer(club.table(), ann)
    before = checked_journal(club.store)
    fees = (-5, 0, 1.5, 1e3, float("nan"), True, 10**30)
    for entrant, actor, refusal in (
        *[(Entrant(ann, fee), ann, BadAmount) for fee in fees],
        (Entrant(ann, 10**9), ann, FeeOutOfRange),
        (Entrant(ann, 11), ann, NotEnoughChips),
        *[(Entrant(ann, 10, seed), ann, BadSeed) for seed in ("", "x" * 65, "a\0b", "\ud800")],
        (Entrant(ann, 10), bob, NotAllowed),
        (Entrant(bob, 10), bob, NotAllowed),
        (Entrant(club.banker, 10), club.banker, StaffNeverPlay),
    ):
        with pytest.raises(refusal):
            club.do(enter, game, entrant, actor, club.now)
    assert checked_journal(club.store) == before
    assert club.game(game).seats == ()


def test_the_desk_can_enter_a_walk_in_and_the_server_then_draws_the_seed(club):
    ann, cashier = club.do(join, "Ann", None, club.now), club.person("Cas", Role.CASHIER)
    club.do(deposit, Transfer(ann.id, 10), cashier, club.now)
    game = club.do(enter, club.offer(club.table(), ann), Entrant(ann, 10), cashier, club.now)
    assert game.seats[0].seed_by_server
    assert entries_of(club.store, "fee")[0]["actor"] == cashier.id


def test_a_double_tap_with_no_key_still_pays_once(club):
    ann = club.player()
    pay = paying(club, club.table(), ann)
    assert refusals(at_once(pay, pay, pay)) == [AlreadySeated] * 2
    assert club.balance(ann) == 90


def test_ten_chips_are_spent_once(club):
    ann = club.player(chips=10)
    cash_out = partial(club.do, withdraw, Transfer(ann.id, 10), club.banker, club.now)
    outcomes = at_once(paying(club, club.table(), ann), paying(club, club.table(), ann), cash_out)
    assert refusals(outcomes) == [NotEnoughChips] * 2
    assert club.balance(ann) == 0
    checked_journal(club.store)


def test_of_two_who_each_need_the_bankroll_one_is_seated_and_one_told_what_would_fit(store):
    club = Club(store, bankroll=250 + 99)
    table = club.table()
    outcomes = at_once(*[paying(club, table, club.player(name)) for name in ("Ann", "Bob")])
    assert refusals(outcomes) == [HouseCannotCover]
    assert any("largest fee it can cover is 3." in str(outcome) for outcome in outcomes)
    assert len(entries_of(store, "fee")) == 1


def test_games_started_at_one_instant_with_one_seed_have_different_dice(club):
    ann, table = club.player(), club.table()
    sheets = []
    for _ in range(2):
        game = club.do(offer_game, table, ann, club.now).id
        club.do(enter, game, Entrant(ann, 10, "lucky"), ann, club.now)
        sheets.append(club.finish(game).seats[0].sheet.frames)
    assert sheets[0] != sheets[1]
