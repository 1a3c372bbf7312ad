"""A page offers only what can be done, and a form is only for whom and what it was drawn for."""

import re
from datetime import timedelta

import pytest

from bank.accounts import Role
from bank.accounts.limits import limits_of, set_loss_limit
from bank.cashier import queue
from bank.cashier.exclusion import exclude_player
from bank.games.holds import decline
from bank.refusals import NoWinToDecline
from bank.store.models import Status
from bank.store.settings import Chips, change_settings
from bank.tables.managing import pause_room, pause_table, set_table_open
from tests.games.company import assert_sound, gather
from tests.support.books import entries_of
from tests.support.club import ALWAYS_HELD, ALWAYS_LOSES, POT
from tests.support.visiting import Filled


def buttons(page):
    found = page.document.one("main").all("button")
    return [each.text for each in found if each["disabled"] is None and not each["aria-hidden"]]


def with_enter(page, **typed):
    """Enter presses a form's first button."""
    return page.fill(page.document.one("main").all("button")[0].text, **typed)


@pytest.fixture
def ann(club):
    return club.player()


@pytest.fixture
def desk(club, visit):
    return visit(club.person("Cass", Role.CASHIER))


def test_a_form_is_refused_for_anyone_but_the_person_it_was_drawn_for(club, visit, ann):
    bob, browser = club.player("Bob"), visit(ann)
    browser.press("Start my break", at="/chips/break", days="30")
    forms = [browser.page.fill("Yes"), browser.page.fill("Sign out")]
    forms.append(browser.get("/chips/limit").fill("Set my limit", daily_loss="5"))
    browser.sign_in("Bob")
    for form in forms:
        assert "opened by someone else" in browser.send(form).text
    limits = club.read(limits_of, bob.id, club.now)
    assert (limits.excluded_until, limits.own, browser.is_signed_in) == (None, None, True)


def test_a_repeat_says_when_it_was_done_and_reports_no_new_success(club, ann, desk):
    form = desk.get(f"/desk/players/{ann.id}").fill("Buy in", amount="50")
    assert "50 chips added" in desk.send(form).notices
    club.now += timedelta(minutes=7)
    assert desk.send(form).notices == "That was already done at 19:00, so it was not done again."
    assert club.balance(ann) == 150


def test_a_code_is_made_once_for_one_tap(club, ann, desk):
    form = desk.get(f"/desk/players/{ann.id}").fill("New phone")
    assert desk.send(form).document.one(id="code")
    assert "already done" in desk.send(form).notices
    assert len(entries_of(club.store, "access")) == 1


def test_signing_up_twice_signs_in_once_but_only_with_the_same_pin(visit):
    phone = visit()
    form = phone.get("/sign-up").fill("Sign up", name="Fay", password="246810")
    phone.send(form)
    phone.press("Sign out")
    phone.send(Filled(form.action, form.values | {"password": "135791"}))
    assert not phone.is_signed_in
    assert "already signed up" in phone.send(form).notices and phone.is_signed_in


def test_enter_never_chooses_between_opposites(club, visit, ann, desk):
    pages = {visit(ann): "/chips", desk: f"/desk/players/{ann.id}"}
    for visitor, path in (pages | {visit(club.banker): "/house/bankroll"}).items():
        page = visitor.send(with_enter(visitor.get(path), amount="30"))
        assert "Nothing is done yet" in page.text and page.typed_in("amount") == "30"
    assert (club.balance(ann), club.balance("house")) == (100, 100_000)
    assert club.read(queue.waiting) == []


def test_the_desk_invites_no_money_that_it_would_refuse(club, ann, desk):
    bob = club.player("Bob")
    club.do(queue.ask, False, 100, ann, club.now)
    club.do(queue.ask, True, 20, bob, club.now)
    assert buttons(desk.get("/desk")).count("Cash") == 2
    club.enter(club.table(), ann, 60)
    club.do(exclude_player, 1, bob, club.now)
    assert buttons(desk.get("/desk")) == ["Remove"] and "the 40 chips" in desk.page.text
    assert "Buy in" not in buttons(desk.get(f"/desk/players/{bob.id}"))


def test_a_sale_from_the_players_page_settles_their_request(club, ann, desk):
    club.do(queue.ask, True, 20, ann, club.now)
    stale = desk.get("/desk").fill("Cash")
    assert "asked for 20 chips" in desk.get(f"/desk/players/{ann.id}").text
    desk.press("Buy in", amount="20")
    assert "dealt with" in desk.send(stale).notices and club.balance(ann) == 120


def test_a_request_served_elsewhere_is_not_sold_again_unawares(club, ann, desk):
    club.do(queue.ask, True, 20, ann, club.now)
    sale = desk.get(f"/desk/players/{ann.id}").fill("Buy in", amount="20")
    desk.press("Cash", at="/desk")
    assert "already dealt with by" in desk.send(sale).text and club.balance(ann) == 120
    desk.press("Buy in")
    assert club.balance(ann) == 140


def test_a_charitys_chips_are_taken_back_with_no_guessing(club, ann, desk):
    club.do(change_settings, chips=Chips.CHARITY)
    desk.press("Take back", at=f"/desk/players/{ann.id}", amount="10")
    assert entries_of(club.store, "withdrawal")[0]["data"]["method"] == "free"


def test_excluding_oneself_gives_up_a_seat_in_a_gathering_pot(club, visit):
    game, (ann, bob) = gather(club, seats=3)
    phone = visit(ann)
    phone.press("Start my break", at="/chips/break", days="1")
    phone.press("Yes, start my break")
    assert [seat.account_id for seat in club.game(game).seats] == [bob.id]
    assert club.balance(ann) == 100
    assert_sound(club, games=0)


def test_a_met_limit_is_said_beforehand_with_when_play_is_possible_again(club, visit, ann):
    table = club.table(ALWAYS_LOSES)
    club.do(set_loss_limit, 10, ann, club.now)
    played = club.play(table, ann).id
    phone = visit(ann)
    for path in ("/lobby", f"/games/{club.offer(table, ann)}", f"/games/{played}"):
        text = phone.get(path).text
        assert "has been reached. A fee of 1 is possible again from 8 Mar 2026, 19:00" in text
        assert not [each for each in buttons(phone.page) if each.startswith(("Pay", "Play"))]
    club.now += timedelta(days=1)
    assert "Play here" in buttons(phone.get("/lobby"))


def test_a_pause_is_said_beforehand_and_on_every_page(club, visit, ann):
    table, phone = club.table(), visit(ann)
    club.do(pause_table, table, True, club.banker, club.now)
    assert "Play here" not in buttons(phone.get("/lobby"))
    assert "paused play" in phone.get(f"/games/{club.offer(table, ann)}").text
    assert "Pay and play" not in buttons(phone.page)
    assert "paused" not in phone.get("/rules").text
    club.do(pause_room, True, club.banker, club.now)
    assert "The banker has paused play." in phone.get("/rules").text


@pytest.mark.parametrize("how", ["leaves", "never pays", "a stranger sits first"])
def test_a_rematch_lapses(club, visit, how):
    game, players = gather(club, seats=2)
    club.finish(game)
    here, (ann, bob) = f"/games/{game}", map(visit, players)
    ann.press("Offer a rematch", at=here)
    stale = bob.get(here).fill("Join the rematch")
    if how == "leaves":
        ann.press("Pay")
        assert "Ann offers a rematch" in bob.get(here).text
        ann.press("Leave")
    elif how == "never pays":
        club.now += timedelta(minutes=2)
    else:
        club.enter(club.game(game).table.id, club.player("Cy"), 50)
    page = bob.send(stale)
    assert page.path == here and "has lapsed" in page.notices
    assert "Offer a rematch" in buttons(page)


def test_a_declined_win_is_told_on_every_page_until_it_is_heard(club, visit, ann):
    game = club.play(club.table(ALWAYS_HELD), ann).id
    club.do(decline, game, ann.id, "Over the limit", club.banker, club.now)
    phone = visit(ann)
    for path in ("/lobby", "/rules"):
        text = phone.get(path).text
        assert "declined your win of 30 chips" in text and "Over the limit" in text
    page = phone.press("OK")
    assert page.path == "/rules" and "declined" not in page.text


def test_a_reason_for_declining_is_for_that_player_and_the_overseers(club, visit, desk):
    game, players = gather(club, ALWAYS_HELD)
    club.finish(game)
    for player in players:
        club.do(decline, game, player.id, f"Because of {player.name}", club.banker, club.now)
    readers = [visit(players[0]), visit(club.player("Cy")), desk, visit(club.banker)]
    for path in (f"/games/{game}", f"/games/{game}/replay"):
        told = [set(re.findall("Because of (Ann|Bob)", each.get(path).text)) for each in readers]
        assert told == [{"Ann"}, set(), set(), {"Ann", "Bob"}]
    assert "Because of" not in desk.get(f"/desk/players/{players[0].id}").text
    assert "The win of Bob was declined: Because of Bob" in readers[-1].page.text


def test_a_pots_result_adds_up_and_only_a_win_can_be_declined(club, visit):
    game, _ = gather(club, "approve_over = 1\n" + POT, fee=50)
    loser, winner = sorted(club.finish(game).seats, key=lambda seat: seat.payout)
    assert (loser.payout, winner.payout, club.game(game).status) == (28, 67, Status.HELD)
    with pytest.raises(NoWinToDecline):
        club.do(decline, game, loser.account_id, "No", club.banker, club.now)
    banker = visit(club.banker)
    assert banker.get("/house").text.count("Decline") == 1
    form = banker.get(f"/house/games/{game}/decline/{winner.account_id}")
    assert "The other 17 go to the house" in form.text
    banker.press("Decline", reason="No")
    foot = banker.get(f"/games/{game}").document.one("tfoot")
    assert [cell.text for cell in foot.all("td")] == ["5", "17", "100"]


def test_a_withdrawn_game_says_what_happened_to_it(club, visit, ann):
    table, phone = club.table(), visit(ann)
    game = club.offer(table, ann)
    club.do(set_table_open, table, False, club.banker)
    assert "was withdrawn before it started" in phone.get(f"/games/{game}").notices
    assert phone.get(f"/games/{game + 1}").status == 404
