"""The fee page, when the player cannot pay or the game changes while they read it."""

from datetime import timedelta

import pytest

from bank.accounts.limits import limits_of
from bank.games.entering import Entrant, enter, leave
from bank.games.friends import accept, host_game
from bank.tables.managing import reprice_table, set_table_open
from tests.support.club import ALWAYS_TRIPLES, BEAT_THE_BANK, POT, SATURDAY


def pay_buttons(page):
    return [each.text for each in page.document.all("button") if each.text.startswith("Pay")]


def test_a_friend_whose_host_has_left_is_not_led_to_strangers(club, visit):
    ann, bob = club.player("Ann"), club.player("Bob")
    hosted = club.do(host_game, club.table(POT, seats=3), ann, club.now)
    club.do(enter, hosted.id, Entrant(ann, 10), ann, club.now)
    club.do(accept, hosted.id, hosted.invite_code, bob)
    phone = visit(bob)
    stale = phone.get(f"/games/{hosted.id}").fill("Pay")
    club.do(leave, hosted.id, ann.id, ann, club.now)
    page = phone.send(stale)
    assert (page.path, club.balance(bob)) == ("/lobby", 100)
    assert "withdrawn. No fee was taken" in page.notices


def test_a_pot_whose_fee_was_set_meanwhile_shows_it_and_waits_for_a_new_tap(club, visit):
    table, bob = club.table(POT, seats=3), club.player("Bob")
    phone = visit(bob)
    phone.press("Play here", at="/lobby")
    club.enter(table, club.player("Ann"), 50)
    page = phone.press("Pay", fee="10")
    assert "pays 50" in page.error_beside("fee")
    assert (page.typed_in("fee"), pay_buttons(page)) == ("50", ["Pay 50 and play"])
    assert club.balance(bob) == 100
    phone.press("Pay")
    assert club.balance(bob) == 50


@pytest.mark.parametrize(("most", "words"), [(100, "Pay and play"), (5, "Pay 5 and play")])
def test_without_a_script_the_button_names_only_a_fee_that_cannot_change(club, visit, most, words):
    club.table(f"{SATURDAY}[fee]\nmin = 5\nmax = {most}\n")
    assert pay_buttons(visit(club.player()).press("Play here", at="/lobby")) == [words]


def test_a_bad_fee_is_told_the_tables_own_range(club, visit):
    club.table(f"{SATURDAY}[fee]\nmin = 5\nmax = 100\n")
    phone = visit(club.player())
    for fee in ("0", "1.5", "ten", "101"):
        assert "from 5 to 100." in phone.pay(fee).error_beside("fee")


def test_a_game_that_filled_leads_unpaid_to_the_next(club, visit):
    table, cy = club.table(BEAT_THE_BANK, seats=2), club.player("Cy")
    phone = visit(cy)
    first = phone.press("Play here", at="/lobby")
    for name in ("Ann", "Bob"):
        club.enter(table, club.player(name))
    second = phone.press("Pay", fee="25")
    assert "started without you. No fee was taken" in second.notices
    seals = [page.document.all("code")[0].text for page in (first, second)]
    assert seals[0] != seals[1] and second.typed_in("fee") == "25"
    assert club.balance(cy) == 100
    assert second.path.startswith(phone.press("Next game", at=first.path).path + "?")
    phone.send(second.fill("Pay"))
    assert club.balance(cy) == 75


@pytest.mark.parametrize("someone_left", [False, True])
def test_new_odds_are_shown_before_any_fee_is_taken(club, visit, someone_left):
    table, ann, bob = club.table(seats=2), club.player(), club.player("Bob")
    phone = visit(ann)
    phone.press("Play here", at="/lobby")
    if someone_left:
        club.do(leave, club.enter(table, bob), bob.id, bob, club.now)
    club.do(reprice_table, table, club.odds(ALWAYS_TRIPLES), club.banker, club.now)
    page = phone.press("Pay")
    assert "No fee was taken" in page.notices and "0+" in page.text
    assert club.balance(ann) == 100
    phone.press("Pay")
    assert club.balance(ann) == 90


def test_a_table_that_closed_leads_to_the_lobby(club, visit):
    table, phone = club.table(), visit(club.player())
    phone.press("Play here", at="/lobby")
    club.do(set_table_open, table, False, club.banker)
    page = phone.press("Pay")
    assert page.path == "/lobby" and "No fee was taken. Its table is closed" in page.notices


def test_paying_from_a_second_tab_leads_to_the_seat_already_paid_for(club, visit):
    club.table()
    ann = club.player()
    phone, laptop = visit(ann), visit(ann)
    laptop.press("Play here", at="/lobby")
    phone.pay()
    assert "already paid" in laptop.press("Pay").notices
    assert laptop.next_move() and club.balance(ann) == 90


def test_a_player_short_of_chips_is_shown_where_to_get_them(club, visit):
    club.table()
    for chips in (0, 100):
        page = visit(club.player(f"Has {chips}", chips)).press("Play here", at="/lobby")
        assert ("Get chips" in page.text) == (chips == 0)


def test_exclusion_waits_for_its_end_date_to_be_confirmed_and_then_offers_no_game(club, visit):
    ann = club.player()
    phone, game = visit(ann), club.offer(club.table(), ann)
    assert "whole number" in phone.press("Start my break", at="/chips/break").error_beside("days")
    assert "No games until 4 Mar 2036" in phone.press("Start my break", days="3,650").text
    assert club.read(limits_of, ann.id, club.now).excluded_until is None
    phone.press("Yes, start my break")
    assert club.read(limits_of, ann.id, club.now).excluded_until == club.now + timedelta(days=3650)
    for path in ("/lobby", f"/games/{game}"):
        page = phone.get(path)
        assert "until 4 Mar 2036" in page.text
        assert not pay_buttons(page) and "Play here" not in page.text
