from datetime import timedelta
from decimal import Decimal

import pytest

from bank.accounts import Role
from bank.cashier import queue
from bank.store.settings import Chips, change_settings
from tests.support.club import ALWAYS_TRIPLES, PASSWORD


@pytest.fixture
def desk(club, visit):
    club.do(change_settings, chips=Chips.SOLD)
    return visit(club.person("Cass", Role.CASHIER))


def test_a_request_confirmed_twice_is_paid_once(club, visit, desk):
    ann = club.player()
    visit(ann).press("Cash out", at="/chips", amount="30")
    tap = desk.get("/desk").fill("Cash")
    assert "30 chips out" in desk.send(tap).notices
    assert "Nobody is waiting" in desk.send(tap).text
    assert club.balance(ann) == 70


@pytest.mark.parametrize(("button", "once", "twice"), [("Buy in", 140, 180), ("Cash out", 60, 20)])
def test_a_request_served_in_the_queue_is_not_served_again_on_their_page(
    club, visit, desk, button, once, twice
):
    ann = club.player()
    opened = desk.get(f"/desk/players/{ann.id}")
    visit(ann).press(button, at="/chips", amount="40")
    visit(club.banker).press("Cash", at="/desk")
    desk.send(opened.fill(button, amount="forty"))
    refused = desk.press(button, amount="40")
    assert "already dealt with by Banker at 19:00" in refused.text
    assert (club.balance(ann), refused.typed_in("amount")) == (once, "40")
    desk.press(button)
    assert club.balance(ann) == twice


def test_a_cash_out_names_the_sum_to_pay(club, desk):
    club.do(change_settings, chip_value=Decimal("0.5"), currency="EUR")
    paid = desk.press("Cash out", at=f"/desk/players/{club.player().id}", amount="15")
    assert paid.notices == "30 chips out. Pay them €15.00 in cash."


def test_everyone_who_waits_is_in_the_queue(club, desk):
    for number in range(46):
        club.do(queue.ask, True, 5, club.walk_in(f"Guest {number}"), club.now)
    assert len(desk.get("/desk").document.one(id="requests").all("li")) == 46


def test_a_player_is_told_that_their_request_was_dropped(club, visit, desk):
    ann = club.player()
    phone = visit(ann)
    phone.press("Buy in", at="/chips", amount="30")
    late = desk.get("/desk").fill("Cash")
    assert "Nobody is waiting" in desk.press("Remove").text
    assert "dealt with" in desk.send(late).notices and club.balance(ann) == 100
    assert "cancelled your request for 30 chips" in phone.get("/chips").text
    phone.press("OK")
    assert club.read(queue.dropped_request_of, ann.id) is None


def test_the_limit_says_that_winnings_can_be_lost_too(club, visit):
    ann = club.player()
    club.play(club.table(ALWAYS_TRIPLES), ann, 10)
    page = visit(ann).press("Set my limit", at="/chips/limit", daily_loss="5")
    assert "losses is 5 chips" in page.text
    assert "You are 20 chips ahead. You can still lose 25 chips." in page.text


def test_a_player_can_cancel_a_request(club, visit, desk):
    ann = visit(club.player())
    assert "asked the desk for 30 chips" in ann.press("Buy in", at="/chips", amount="30").text
    ann.press("Cancel")
    assert "Nobody is waiting" in desk.get("/desk").text


def test_a_few_letters_find_a_player(club, desk):
    club.player("Zoë")
    club.player("Bob")
    found = desk.get("/desk?find=oe").text
    assert "Zoë" in found and "Bob" not in found


def test_a_walk_in_moves_to_a_phone_with_a_code_that_works_once(visit, desk):
    desk.press("Add them", at="/desk/walk-in", name="Walt")
    code = desk.press("New phone").document.one(id="code").text
    phones = [visit(), visit()]
    for phone in phones:
        phone.press("Sign in", at="/code", name="Walt", code=code, password="246810")
    assert [phone.is_signed_in for phone in phones] == [True, False]


def test_the_poster_decides_who_may_sign_up(club, visit):
    banker, guest = visit(club.banker), visit()
    poster = banker.press("Save", at="/poster", sign_up="code", join_code="Oak", wifi_name="Hall")
    assert len(poster.document.all("img")) == 2 and "Join code: Oak" in poster.text
    refused = guest.press("Sign up", at="/sign-up", name="Ann", password="246810", code="Elm")
    assert "not the join code" in refused.error_beside("code")
    assert guest.press("Sign up", at="/sign-up?code=Oak", name="Ann", password="246810").notices
    assert guest.is_signed_in
    banker.press("Save", sign_up="staff")
    assert "cashier makes the accounts" in visit().get("/sign-up").text


def test_a_looser_limit_waits_a_day(club, visit):
    club.table()
    ann = visit(club.player())
    ann.press("Set my limit", at="/chips/limit", daily_loss="5")
    page = ann.press("Set my limit", at="/chips/limit", daily_loss="50")
    assert "losses is 5 chips" in page.text and "becomes 50" in page.text
    assert "limit" in ann.pay(10).error_beside("fee")
    club.now += timedelta(hours=25)
    ann.sign_in("Ann")
    assert "losses is 50 chips" in ann.get("/chips").text


def test_an_excluded_player_can_only_cash_out(club, visit, desk):
    ann = club.player()
    phone = visit(ann)
    phone.press("Start my break", at="/chips/break", days="7")
    phone.press("Yes, start my break")
    assert desk.press("Buy in", at=f"/desk/players/{ann.id}", amount="10").status >= 400
    desk.press("Cash out", amount="100")
    assert club.balance(ann) == 0


def test_the_bankers_cap_stops_a_buy_in(club, visit, desk):
    ann = club.player(chips=0)
    visit(club.banker).press("Save", at="/settings", buy_in_cap="50")
    refused = desk.press("Buy in", at=f"/desk/players/{ann.id}", amount="51")
    assert "50" in refused.error_beside("amount") and refused.typed_in("amount") == "51"


def test_the_last_banker_stays_until_another_can_sign_in(club, visit):
    banker, own_page = visit(club.banker), f"/people/{club.banker.id}"
    banker.press("Add them", at="/people", name="Bea", role="banker")
    code = banker.press("Make a one-time code").document.one(id="code").text
    assert "last banker" in banker.post(own_page, role="auditor").text
    visit().press("Sign in", at="/code", name="Bea", code=code, password=PASSWORD)
    assert banker.press("Change the role", at=own_page, role="auditor").path == "/audit"


def test_a_name_is_erased_once_its_chips_are_gone(club, visit, desk):
    ann, banker = club.player("Annabel"), visit(club.banker)
    erasing = f"/people/{ann.id}/erase"
    assert "still holds 100" in banker.get(erasing).text
    visit(ann).press("Cash out", at="/chips", amount="100")
    tap = desk.get("/desk").fill("Cash")
    assert "Annabel" in desk.send(tap).notices
    assert "erased" in banker.press("Erase", at=erasing).notices
    journal = banker.get("/journal").text
    assert "Annabel" not in journal and "Former member" in journal
    assert "Annabel" not in desk.send(tap).text
