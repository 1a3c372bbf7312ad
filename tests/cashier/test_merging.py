from datetime import timedelta

import pytest

from bank.accounts import Role, limits
from bank.accounts.duty import issue_desk_code
from bank.accounts.logins import holder_of, issue_token, open_login
from bank.accounts.membership import erase, mentions, rename
from bank.accounts.people import account_named, add_account, find_players, get_account
from bank.accounts.sign_in import authenticate
from bank.audit.database import audit
from bank.cashier import queue
from bank.cashier.merging import merge
from bank.cashier.reversals import correct_amount
from bank.cashier.transfers import Transfer, deposit
from bank.games.settling import void_game
from bank.games.storing import count_games
from bank.refusals import (
    BadText,
    CannotMerge,
    NameTaken,
    NotAllowed,
    NotFound,
    OnDuty,
    StillPlaying,
    TryAgain,
)
from bank.reports.exports import ExportFormat
from bank.store.settings import change_settings
from tests.audit.forging import exported
from tests.audit.night import POT, score, seat_for_real_dice
from tests.support.club import ALWAYS_HELD, ALWAYS_LOSES, PASSWORD
from tests.support.races import at_once, refusals


@pytest.fixture
def old(club):
    return club.player("Annie", 70)


@pytest.fixture
def kept(club):
    return club.player("Ann Lee", 30)


def join(club, old, kept, reason="Signed up twice"):
    return club.do(merge, old.id, kept.id, reason, club.banker, club.now)


def test_chips_games_and_what_counts_against_limits_follow(club, old, kept):
    club.play(club.table(ALWAYS_LOSES), old, fee=20)
    club.do(change_settings, loss_cap=50, buy_in_cap=120)
    club.do(queue.ask, True, 5, old, club.now)
    entry = join(club, old, kept)
    assert (entry.note, [leg.amount for leg in entry.legs]) == ("Signed up twice", [-50, 50])
    assert (club.balance(old), club.balance(kept), club.read(count_games, kept.id)) == (0, 80, 1)
    assert club.read(limits.fee_room, kept.id, club.now) == 30
    assert club.read(limits.buy_in_room, kept.id, club.now) == 20
    assert (club.read(find_players), club.read(queue.waiting)) == ([kept], [])
    with pytest.raises(NotFound, match="merged into"):
        club.do(deposit, Transfer(old.id, 5), club.banker, club.now)
    assert not club.read(audit).findings


@pytest.mark.parametrize("keeps_the_strict_one", [True, False])
def test_limits_are_never_looser_than_either_accounts(club, old, kept, keeps_the_strict_one):
    for player, chips in ((old, 10), (old, None), (kept, 40)):
        club.do(limits.set_loss_limit, chips, player, club.now)
    until = club.do(limits.exclude, 9, old, club.now)
    club.do(limits.exclude, 2, kept, club.now)
    old, kept = (kept, old) if keeps_the_strict_one else (old, kept)
    join(club, old, kept)
    today, tomorrow = (
        club.read(limits.limits_of, kept.id, club.now + timedelta(days)) for days in (0, 1)
    )
    assert (today.own, tomorrow.own, tomorrow.excluded_until) == (10, 40, until)


def test_a_player_who_was_given_more_time_keeps_it(club, old, kept):
    club.store.write(lambda session: setattr(get_account(session, old.id), "has_more_time", True))
    club.do(merge, old.id, kept.id, "Signed up twice", club.banker, club.now)
    assert club.read(lambda session: get_account(session, kept.id).has_more_time)


def test_a_phone_stays_signed_in_only_if_its_pin_survives(club, old, kept):
    listed = club.do(add_account, "Mrs A Lee", Role.PLAYER, None, None, club.now)
    old_phone, phone = (club.do(open_login, each, club.now) for each in (old, kept))
    _, token = club.do(issue_token, kept, None, club.now)
    join(club, old, kept)
    join(club, kept, listed)
    assert [club.read(holder_of, each) for each in (old_phone, phone)] == [None, listed]
    assert club.read(holder_of, token, for_api=True) is None
    assert authenticate(club.store, "Mrs A Lee", PASSWORD, "", club.now) == listed


def test_what_stands_in_the_way_is_named(club, old, kept):
    cashier, bob = club.person("Cass", Role.CASHIER), club.player("Bob")
    with pytest.raises(NotAllowed):
        club.do(merge, old.id, kept.id, "Why not", cashier, club.now)
    with pytest.raises(BadText):
        join(club, old, kept, " ")
    for other, cause in ((old, "two different"), (cashier, "on the staff")):
        with pytest.raises(CannotMerge, match=cause):
            join(club, old, other)
    score(club, seat_for_real_dice(club, POT, old, bob), 2, 3)
    with pytest.raises(CannotMerge, match="both played in game 1"):
        join(club, old, bob)
    club.do(issue_desk_code, bob.id, club.banker, club.now)
    with pytest.raises(OnDuty):
        join(club, kept, bob)
    game = club.enter(club.table(ALWAYS_HELD), old)
    with pytest.raises(StillPlaying):
        join(club, old, kept)
    club.finish(game)
    with pytest.raises(StillPlaying):
        join(club, old, kept)


def test_a_voided_game_with_both_in_it_is_no_obstacle(club, old, kept):
    game = seat_for_real_dice(club, POT, old, kept)
    club.do(void_game, game, "Seated twice", club.banker, club.now)
    join(club, old, kept)
    assert (club.balance(kept), len(club.game(game).seats)) == (100, 2)


def test_a_buy_in_of_the_old_account_can_still_be_corrected(club, old, kept):
    slip = club.do(deposit, Transfer(old.id, 200), club.banker, club.now)
    join(club, old, kept)
    club.do(correct_amount, slip.number, 20, "A nought too many", club.banker, club.now)
    assert club.balance(kept) == 120
    assert not club.read(audit).findings


def test_opposite_merges_at_once_leave_one_account(club, old, kept):
    outcomes = at_once(lambda: join(club, old, kept), lambda: join(club, kept, old))
    assert refusals(outcomes) in ([NotFound], [TryAgain])
    (left,) = club.read(find_players)
    assert club.balance(left) == 100


def test_a_name_that_is_taken_or_looks_taken_is_refused(club, old, kept):
    for name in ("ann  lee", "\u0410nn Lee"):
        with pytest.raises(NameTaken, match="merge"):
            club.do(rename, old.id, name, club.banker, club.now)
    join(club, old, kept)
    for name in ("Annie", "ANNIE"):
        club.do(rename, kept.id, name, club.banker, club.now)
    assert club.read(account_named, "annie").name == "ANNIE"


def test_erasing_someone_erases_every_name_that_they_had(club):
    old, kept = club.player("Zebedee", 0), club.player("Quill", 0)
    club.do(rename, old.id, "Zeb", club.banker, club.now)
    entry = join(club, old, kept, "Zebedee signed up twice")
    found = club.read(lambda session: mentions(session, get_account(session, kept.id)))
    assert [note.entry for note in found] == [entry.number]
    club.do(erase, kept.id, club.banker, club.now, [entry.number])
    books = exported(club, ExportFormat.CSV).lower()
    assert b"zeb" not in books and b"quill" not in books
    assert not club.read(audit).findings
