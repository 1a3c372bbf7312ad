from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial

import pytest

from bank.accounts import Role
from bank.cashier.reversals import reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.games.entering import Entrant, enter
from bank.games.tallies import tonight
from bank.ledger import HOUSE
from bank.nights.cash_box import Count, close_night, counted_box, get_night, summarise_night
from bank.nights.closing import chip_holders, stop_new_games, wind_up
from bank.refusals import (
    BoxDiffers,
    ChipsInUse,
    FloatDiffers,
    GamesRunning,
    GamesStopped,
    NightClosed,
    NotEnoughChips,
    NotReversible,
)
from bank.reports.periods import Flow, Till
from bank.store.models import Status
from bank.store.settings import read_settings
from tests.games.company import assert_sound, gather
from tests.support.books import entries_of
from tests.support.club import ALWAYS_LOSES, ALWAYS_TRIPLES, POT, Club
from tests.support.races import at_once, refusals


@pytest.fixture
def club(store):
    """A chip is worth a half, and the bankroll never was in the box."""
    club = Club(store, bankroll=0)
    club.do(deposit, Transfer(None, 1000, Method.FREE), club.banker, club.now)
    club.do(revise_settings, {"chip_value": Decimal("0.50")}, club.banker, club.now)
    return club


def close(club, night, counted, reason="", opening=0, float_reason=""):
    count = Count(Decimal(opening), Decimal(counted), reason, float_reason)
    return club.do(close_night, night, count, club.banker, club.now)


def report(club, night):
    return club.read(lambda session: summarise_night(session, get_night(session, night)))


def test_a_night_across_midnight_and_daylight_saving_reconciles_as_one(club):
    club.do(revise_settings, {"time_zone": "America/New_York"}, club.banker, club.now)
    club.now = datetime(2026, 3, 8, 4, 30, tzinfo=UTC)
    cashier = club.person("Cas", Role.CASHIER)
    pot, (ann, bob) = gather(club, fee=50)
    club.do(deposit, Transfer(bob.id, 40, Method.CARD), cashier, club.now)
    mistake = club.do(deposit, Transfer(ann.id, 500), cashier, club.now)
    club.do(reverse, mistake.number, "Mistyped", club.banker, club.now)
    club.finish(pot)
    for odds, hours in ((ALWAYS_LOSES, 4), (ALWAYS_TRIPLES, -2)):
        club.now += timedelta(hours=hours)
        club.play(club.table(odds), ann)
    club.do(withdraw, Transfer(ann.id, 30), cashier, club.now)

    box = counted_box(close(club, 1, 105, opening=20))

    night, running_total = report(club, 1), club.read(get_night, 1)
    assert box == (20, 105, 105, None)
    assert (night.games, night.fees, night.payouts, night.rake) == (3, 120, 125, 5)
    assert (running_total.games, running_total.fees, running_total.payouts) == (3, 120, 125)
    assert night.result == club.balance(HOUSE) - 1000
    assert (night.flow("cash"), night.flow("card")) == (Flow(200, 30), Flow(40, 0))
    assert night.tills[Till(False, "cash", cashier.id)] == Flow(0, 30)
    assert [entry.note for entry in night.notable] == ["Mistyped"]
    assert sum(chips for _, chips in club.read(chip_holders)) == 210 - night.result
    assert_sound(club, 3)


def test_a_short_box_needs_a_reason_and_is_booked_once(club):
    club.player()
    with pytest.raises(BoxDiffers, match=r"expect \$50\.00, so the box is \$5\.00 short"):
        close(club, 1, 45)
    tap = partial(close, club, 1, 45, "Not known")
    assert refusals(at_once(tap, tap)) == [NightClosed]
    assert (club.balance(HOUSE), report(club, 1).differences) == (990, -10)
    assert_sound(club, 0)


def test_a_difference_of_less_than_a_chip_is_still_reported(club):
    club.player()
    assert counted_box(close(club, 1, "49.90", "A coin rolled away")).counted == Decimal("49.90")
    assert [entry.note for entry in report(club, 1).notable] == ["A coin rolled away"]
    assert_sound(club, 0)


def test_a_shortfall_beyond_the_bankroll_says_what_to_do(club):
    club.player(chips=2000)
    with pytest.raises(NotEnoughChips, match="add chips to the bankroll"):
        close(club, 1, 0, "Stolen")


def test_last_nights_mistakes_are_reversed_in_tonights_books(club):
    ann = club.player(chips=0)
    mistyped = club.do(deposit, Transfer(ann.id, 500), club.banker, club.now)
    close(club, 1, 25, "Not known")
    signed = report(club, 1)
    (difference,) = signed.notable
    for entry in (mistyped, difference):
        club.do(reverse, entry.number, "Ann bought 50", club.banker, club.now)
    club.do(deposit, Transfer(ann.id, 50), club.banker, club.now)
    assert counted_box(close(club, 2, 25, opening=25)).expected == 25
    assert (club.balance(HOUSE), club.balance(ann)) == (1000, 50)
    assert report(club, 1) == signed
    assert_sound(club, 0)


@pytest.mark.parametrize("counted", ["40", "42.70", "49.90"])
def test_missing_cash_that_turns_up_is_expected_in_the_box_to_the_penny(club, counted):
    club.player()
    close(club, 1, counted, "Not known")
    (difference,) = entries_of(club.store, "difference")
    club.do(reverse, difference["number"], "Under the tray", club.banker, club.now)
    assert counted_box(close(club, 2, 50, opening=counted)).expected == 50


def test_a_float_that_is_not_the_last_count_needs_a_reason(club):
    club.player()
    close(club, 1, 50)
    with pytest.raises(FloatDiffers, match=r"held \$50\.00"):
        close(club, 2, 20, opening=20)
    closing = close(club, 2, 20, opening=20, float_reason="Takings banked")
    assert (counted_box(closing).float_moved, closing.note) == (-30, "Takings banked")
    assert_sound(club, 0)


@pytest.mark.parametrize("detour", [{"chips": "play"}, {"currency": "EUR"}])
def test_a_night_on_other_terms_does_not_lose_the_last_count(club, detour):
    close(club, 1, 50, opening=50)
    club.do(revise_settings, detour, club.banker, club.now)
    close(club, 2, 0)
    club.do(revise_settings, {"chips": "sold", "currency": "USD"}, club.banker, club.now)
    with pytest.raises(FloatDiffers, match=r"held \$50\.00"):
        close(club, 3, 20, opening=20)
    close(club, 3, 50, opening=50)
    assert_sound(club, 0)


@pytest.mark.parametrize(
    "change", [{"chip_value": Decimal(2)}, {"currency": "EUR"}, {"chips": "play"}]
)
def test_money_is_not_reversed_at_another_worth(club, change):
    paid = club.do(deposit, Transfer(None, 100), club.banker, club.now)
    gift = club.do(deposit, Transfer(None, 5, Method.FREE), club.banker, club.now)
    difference = close(club, 1, 45, "Not known").number - 1
    club.do(revise_settings, change, club.banker, club.now)
    for number in (paid.number, difference):
        with pytest.raises(NotReversible, match="worth has changed"):
            club.do(reverse, number, "A slip", club.banker, club.now)
    club.do(reverse, gift.number, "A slip", club.banker, club.now)
    assert club.balance(HOUSE) == 1090


def test_chips_sold_before_they_had_a_value_are_not_reversed_at_a_second_one(store):
    club = Club(store, bankroll=0)
    paid = club.do(deposit, Transfer(None, 100), club.banker, club.now)
    club.do(revise_settings, {"chip_value": Decimal(2)}, club.banker, club.now)
    close(club, 1, 200)
    club.do(revise_settings, {"chip_value": Decimal(3)}, club.banker, club.now)
    with pytest.raises(NotReversible, match="worth has changed"):
        club.do(reverse, paid.number, "A slip", club.banker, club.now)


def test_naming_a_value_leaves_payments_reversible_but_not_a_difference_in_chips(store):
    club = Club(store, bankroll=0)
    club.do(deposit, Transfer(None, 1000, Method.FREE), club.banker, club.now)
    paid = club.do(deposit, Transfer(None, 100), club.banker, club.now)
    difference = close(club, 1, 95, "Not known").number - 1
    club.do(revise_settings, {"chip_value": Decimal(2)}, club.banker, club.now)
    with pytest.raises(NotReversible, match="worth has changed"):
        club.do(reverse, difference, "A slip", club.banker, club.now)
    club.do(reverse, paid.number, "A slip", club.banker, club.now)
    assert counted_box(close(club, 2, 0, opening=200)).expected == 0
    assert_sound(club, 0)


def test_two_changes_at_once_leave_the_journal_saying_what_the_settings_do(club):
    def name(value):
        club.do(revise_settings, {"chip_value": Decimal(value)}, club.banker, club.now)

    for _ in range(10):
        name(1)
        assert refusals(at_once(partial(name, 2), partial(name, 1))) == []
        said = entries_of(club.store, "chips")[-1]["data"]["chip_value"]
        assert Decimal(said) == club.read(read_settings).chip_value


def test_a_chip_is_not_revalued_over_tonights_cash_and_never_silently(club):
    ann = club.player(chips=0)
    bought = club.do(deposit, Transfer(ann.id, 1000), club.banker, club.now)
    gift = club.do(withdraw, Transfer(ann.id, 1000, Method.FREE), club.banker, club.now)
    for change in ({"chip_value": Decimal("0.05")}, {"chips": "play"}):
        with pytest.raises(ChipsInUse, match=f"in entry {bought.number}"):
            club.do(revise_settings, change, club.banker, club.now)
    for entry in (gift, bought):
        club.do(reverse, entry.number, "A rehearsal", club.banker, club.now)
    for change in ({"chip_value": Decimal("0.05")}, {"name": "Den"}, {"chips": "play"}):
        club.do(revise_settings, change, club.banker, club.now)
    assert [entry["data"] for entry in entries_of(club.store, "chips")] == [
        {"chips": "sold", "chip_value": "0.5", "currency": "USD"},
        {"chips": "sold", "chip_value": "0.05", "currency": "USD"},
        {"chips": "play"},
    ]
    assert_sound(club, 0)


def test_closing_stops_new_games_and_winds_up_the_rest(club):
    ann, table = club.player(), club.table(ALWAYS_LOSES)
    playing, gathering = club.enter(table, ann), club.enter(club.table(POT, seats=2), ann)
    club.do(stop_new_games, True, club.banker, club.now)
    with pytest.raises(GamesStopped):
        club.enter(table, ann)
    with pytest.raises(GamesRunning):
        close(club, 1, 50)
    at_once(
        *(partial(club.do, wind_up, g, club.banker, club.now) for g in [playing, gathering] * 2)
    )
    assert [club.game(g).status for g in (playing, gathering)] == [Status.SETTLED, Status.VOID]
    close(club, 1, 50)
    with pytest.raises(GamesStopped):
        club.enter(table, ann)
    club.do(stop_new_games, False, club.banker, club.now)
    assert club.play(table, ann).seats[0].night == club.read(tonight).id == 2
    assert_sound(club, 3)


def test_no_fee_slips_in_behind_a_closing(club):
    ann = club.player()
    pay = partial(club.do, enter, club.offer(club.table(), ann), Entrant(ann, 10), ann, club.now)
    outcomes = at_once(pay, partial(close, club, 1, 50))
    assert refusals(outcomes) in ([GamesStopped], [GamesRunning])
