from decimal import Decimal

from bank.cashier.reversals import correct_amount, reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.ledger.journal import head
from bank.nights.cash_box import Count, close_night
from bank.reports.charity import amount_raised, raised_so_far
from tests.support.club import Club


def set_chips(club, **changes):
    club.do(revise_settings, changes, club.banker, club.now)


def move(club, way, account, chips, method):
    return club.do(way, Transfer(account, chips, method), club.banker, club.now).number


def test_only_what_players_paid_for_charity_chips_is_raised(store):
    club = Club(store, bankroll=0)
    ann = club.player(chips=0).id
    set_chips(club, chips="sold")
    move(club, deposit, ann, 500, Method.CARD)
    move(club, withdraw, ann, 500, Method.CARD)
    assert club.read(raised_so_far) is None is club.read(amount_raised, 0, club.read(head)[0])

    set_chips(club, chips="charity")
    move(club, deposit, None, 1000, Method.CASH)
    move(club, deposit, ann, 7, Method.FREE)
    ticket = move(club, deposit, ann, 20, Method.CARD)
    slip = move(club, deposit, ann, 300, Method.CASH)
    club.do(correct_amount, slip, 30, "A nought too many", club.banker, club.now)
    move(club, withdraw, ann, 5, Method.FREE)
    assert club.read(raised_so_far).in_all == "50 chips' worth"

    set_chips(club, chip_value=Decimal("0.5"), currency="EUR")
    closed = club.do(close_night, 1, Count(counted=Decimal(515)), club.banker, club.now).number
    assert club.read(raised_so_far) == ("€25.00", "€0.00")
    club.do(reverse, ticket, "The card was refused", club.banker, club.now)
    assert club.read(raised_so_far) == ("€15.00", "−€10.00")
    assert club.read(amount_raised, 0, closed) == "€25.00"

    move(club, withdraw, ann, 32, Method.FREE)
    club.do(close_night, 2, Count(Decimal(515), Decimal(515)), club.banker, club.now)
    set_chips(club, chip_value=Decimal(2))
    move(club, deposit, ann, 10, Method.CASH)
    assert club.read(raised_so_far) == ("€35.00", "€20.00")
