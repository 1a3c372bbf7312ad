from datetime import timedelta
from decimal import Decimal
from functools import partial

import pytest

from bank.accounts import Role
from bank.cashier import queue
from bank.cashier.joining import join
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.games.storing import games_with_status
from bank.games.tallies import tonight
from bank.nights.alerts import alerts
from bank.refusals import ChipsInUse, NoCashOut, NotAllowed, NotEnoughChips, RequestGone
from bank.store.models import Status
from bank.tables.managing import list_tables
from tests.support.books import entries_of
from tests.support.club import ALWAYS_LOSES, Club
from tests.support.races import at_once, refusals


def ask(club, player, amount, is_buy_in=True):
    club.do(queue.ask, is_buy_in, amount, player, club.now)
    return club.read(queue.request_of, player.id).id


def confirm(club, request, actor=None, method=Method.CASH):
    return club.do(queue.confirm, request, method, actor or club.banker, club.now)


def terms(club, **changes):
    club.do(revise_settings, changes, club.banker, club.now)


def test_two_tills_confirming_one_request_pay_it_once(club):
    ann, cashier = club.player(chips=0), club.person("Cas", Role.CASHIER)
    tap = partial(confirm, club, ask(club, ann, 50), method=Method.CARD)
    assert club.balance(ann) == 0
    assert refusals(at_once(tap, partial(tap, cashier))) == [RequestGone]
    assert (club.balance(ann), club.read(queue.waiting)) == (50, [])
    assert entries_of(club.store, "deposit")[-1]["data"] == {"player": ann.id, "method": "card"}


def test_the_desk_confirms_only_the_amount_that_it_saw(club):
    ann = club.player(chips=0)
    seen = ask(club, ann, 5)
    at_once(*[partial(club.do, queue.ask, True, 500, ann, club.now)] * 2)
    with pytest.raises(RequestGone):
        confirm(club, seen)
    assert [request.amount for request in club.read(queue.waiting)] == [500]


def test_a_player_drops_only_their_own_request_and_confirms_none(club):
    ann, bob = club.player(), club.player("Bob")
    request = ask(club, ann, 5)
    with pytest.raises(NotAllowed):
        confirm(club, request, ann)
    with pytest.raises(NotAllowed):
        club.do(queue.drop, request, bob, club.now)
    club.do(queue.drop, request, ann, club.now)
    assert club.read(queue.waiting) == []


def test_chips_spent_since_asking_are_not_cashed_out(club):
    ann = club.player()
    with pytest.raises(NotEnoughChips):
        ask(club, ann, 101, is_buy_in=False)
    request = ask(club, ann, 100, is_buy_in=False)
    club.enter(club.table(), ann)
    with pytest.raises(NotEnoughChips):
        confirm(club, request)
    assert club.read(queue.request_of, ann.id).id == request


def test_charity_chips_are_given_back_but_never_cashed_out(club):
    terms(club, chips="charity")
    ann = club.player()
    with pytest.raises(NoCashOut):
        ask(club, ann, 5, is_buy_in=False)
    for method in (None, Method.CASH, Method.CARD):
        with pytest.raises(NoCashOut):
            club.do(withdraw, Transfer(ann.id, 5, method), club.banker, club.now)
    with pytest.raises(ChipsInUse):
        terms(club, chips="sold")
    club.do(withdraw, Transfer(ann.id, 100, Method.FREE), club.banker, club.now)
    assert club.balance(ann) == 0


def test_play_chips_are_always_free(store):
    club = Club(store, bankroll=0)
    terms(club, chips="play", welcome_chips=30)
    walk_in = club.do(join, "Walt", None, club.now)
    bought = club.do(deposit, Transfer(walk_in.id, 5, Method.CASH), club.banker, club.now)
    assert (club.balance(walk_in), bought.data["method"]) == (35, "free")


def test_a_chip_keeps_its_value_while_it_is_held_and_until_the_box_is_counted(club):
    ann = club.player(chips=10)
    terms(club, chip_value=Decimal("0.50"))
    with pytest.raises(ChipsInUse, match="Cash them out"):
        terms(club, chip_value=Decimal(2))
    club.play(club.table(ALWAYS_LOSES), ann)
    for change in ({"chip_value": Decimal(2)}, {"currency": "EUR"}, {"chips": "play"}):
        with pytest.raises(ChipsInUse, match="Close the night"):
            terms(club, **change)


def test_the_banker_is_told_what_is_stuck(club):
    ann = club.player()
    game = club.enter(club.table(), ann)
    ask(club, ann, 5)

    def stuck(session, bankroll, **later):
        running = games_with_status(session, Status.PLAYING)
        room = tonight(session), list_tables(session), running, queue.waiting(session)
        return list(alerts(*room, bankroll, club.now + timedelta(**later)))

    assert club.read(stuck, 1000, minutes=9) == []
    idle, waiting = club.read(stuck, 1000, minutes=11)
    assert idle.game_id == game and "11 minutes" in idle.words and "Ann" in waiting.words
    idle, poor, _, unclosed = club.read(stuck, 0, hours=21)
    assert idle.words.endswith("for 21 hours.")
    assert "cannot cover" in poor.words and "never closed" in unclosed.words
