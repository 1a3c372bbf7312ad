"""Coming in by a name or a card alone, where chips are not cashed out."""

import pytest

from bank.accounts import Person, Role, cards
from bank.accounts.duty import issue_desk_code
from bank.accounts.membership import change_role
from bank.accounts.people import account_named, find_players, issue_code
from bank.cashier import joining
from bank.cashier.merging import merge
from bank.cashier.settings import revise_settings
from bank.members import enrolling
from bank.members.reviewing import Member
from bank.refusals import NotAllowed, Refusal
from tests.support.databases import on_both_databases
from tests.support.visiting import Filled

PIN = "246810"


def use_chips(club, chips):
    club.do(revise_settings, {"chips": chips, "welcome_chips": 0}, club.banker, club.now)


def fay_of(club):
    return Person.of(club.read(account_named, "Fay"))


@pytest.fixture
def phone(club, visit):
    use_chips(club, "charity")
    return visit()


@pytest.fixture(params=["name", "card"])
def form(request, club, phone):
    """Fay's way in, ready to send."""
    if request.param == "name":
        return phone.get("/sign-up").fill("Sign up", name="Fay")
    club.do(enrolling.enrol, [Member(1, "Fay", 0)], "cash", club.banker, club.now)
    [card] = club.do(cards.issue_cards, [fay_of(club).id], club.banker, club.now)
    return phone.get(f"/card?code={card.code}").fill("Sign in")


@on_both_databases
def test_the_account_is_claimed_and_nobody_else_gets_it(club, visit, phone, form):
    assert phone.send(form).notices == "Welcome, Fay."
    assert club.read(cards.count_waiting, club.now) == (0, 0)
    other = visit()
    assert "Get a code from the cashier" in other.press("Sign up", at="/sign-up", name="fay").text
    assert other.sign_in("Fay", "").error_beside("password")
    other.send(Filled(form.action, form.values | {"csrf_token": other.csrf_token}))
    assert not other.is_signed_in and phone.is_signed_in
    with pytest.raises(NotAllowed):
        club.seat(club.table(), fay_of(club))


@on_both_databases
def test_a_double_tap_gets_in_but_not_after_signing_out(app, club, phone, form):
    name = app.config["SESSION_COOKIE_NAME"]
    before = phone.client.get_cookie(name).value
    phone.send(form)
    # The browser drops the first answer, and its cookie, when the second tap is sent.
    phone.client.set_cookie(name, before)
    assert [phone.send(form).path for _ in range(2)] == ["/lobby"] * 2
    assert len(club.read(find_players)) == 1
    assert "not signed out yet" in phone.press("Sign out").text and phone.is_signed_in
    phone.press("Sign out with no PIN")
    assert "ask the cashier" in phone.send(form).text and not phone.is_signed_in


def test_typing_ones_name_again_after_back_is_no_mistake(phone, form):
    phone.send(form)
    assert "Play as Fay" in phone.get("/sign-up").text
    assert phone.press("Sign up", name="fay").path == "/lobby"


def test_going_back_to_add_a_pin_leads_to_where_one_is_added(phone, form):
    phone.send(form)
    page = phone.send(Filled(form.action, form.values | {"password": PIN}))
    assert page.path == "/password", page.text


@pytest.mark.parametrize("is_leaving", [False, True])
def test_a_pin_can_be_added_later(visit, phone, form, is_leaving):
    assert "Add a PIN" in phone.send(form).text
    phone.press("Sign out") if is_leaving else phone.get("/password")
    assert phone.press("Save the PIN", password="").error_beside("password")
    assert "Your PIN is saved" in phone.press("Save the PIN", password=PIN).notices
    assert phone.is_signed_in is not is_leaving
    other = visit()
    assert other.sign_in("Fay", PIN).path == "/lobby"
    assert "Current PIN" in other.get("/password").text


def test_the_desks_code_brings_them_back(club, visit, phone, form):
    phone.send(form)
    code = club.do(issue_code, fay_of(club).id, club.banker, club.now)
    assert (
        visit().press("Sign in", at="/code", name="Fay", code=code, password=PIN).path == "/lobby"
    )
    assert not phone.is_signed_in


def test_chips_that_are_cashed_out_need_a_pin_of_newcomers(club, phone, form):
    use_chips(club, "sold")
    assert "worth money" in phone.send(form).error_beside("password")
    assert not phone.is_signed_in
    assert (
        phone.press(phone.page.document.one("main").one("button").text, password=PIN).path
        == "/lobby"
    )


def test_a_change_of_chips_strands_nobody(club, phone, form):
    phone.send(form)
    use_chips(club, "sold")
    assert phone.press("Save the PIN", at="/password", password=PIN).path == "/lobby"


def test_joining_the_staff_signs_them_out(club, phone, form):
    phone.send(form)
    adding = phone.get("/password").fill("Save the PIN", password="a long password")
    club.do(change_role, fay_of(club).id, Role.BANKER, club.banker, club.now)
    phone.send(form)
    phone.send(adding)
    assert not phone.is_signed_in and not club.read(account_named, "Fay").is_claimed


def test_the_desks_device_cannot_choose_a_helpers_pin(club, visit, phone, form):
    phone.send(form)
    code, desk = club.do(issue_desk_code, fay_of(club).id, club.banker, club.now), visit()
    desk.post("/duty", name="Fay", code=code)
    assert desk.post("/password", password="a long password").error_beside("old_password")


def test_a_merge_keeps_their_phone_and_their_claim(club, phone, form):
    phone.send(form)
    kept = club.walk_in("Fay Wray")
    club.do(merge, fay_of(club).id, kept.id, "One person", club.banker, club.now)
    assert phone.is_signed_in and club.read(cards.count_waiting, club.now) == (0, 0)


@pytest.mark.parametrize("form", ["card"], indirect=True)
def test_their_import_cannot_be_taken_back(club, phone, form):
    phone.send(form)
    with pytest.raises(Refusal, match=r"Fay.*signed in"):
        club.do(enrolling.take_back, 1, club.banker, club.now)


def test_names_count_towards_the_days_limit(visit, phone, monkeypatch):
    # The banker is the first.
    monkeypatch.setattr(joining, "MOST_SIGN_UPS_A_DAY", 2)
    assert phone.press("Sign up", at="/sign-up", name="Fay").path == "/lobby"
    assert "signed up today" in visit().press("Sign up", at="/sign-up", name="Gus").text
