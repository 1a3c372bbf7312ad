"""Where a chip has a value, the phone and the desk take money."""

from decimal import Decimal

import pytest

from bank.accounts import Role
from bank.accounts.limits import limits_of
from bank.cashier import queue
from bank.cashier.reversals import reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit
from bank.web.pages.desk import CounterForm
from tests.support.books import entries_of


def price(club, value, currency="USD"):
    terms = {"chips": "sold", "chip_value": value and Decimal(value), "currency": currency}
    club.do(revise_settings, terms, club.banker, club.now)


@pytest.fixture
def ann(club):
    """A chip's value can still change, since nobody holds one and no money has moved."""
    [bankroll] = entries_of(club.store, "deposit")
    club.do(reverse, bankroll["number"], "No money yet", club.banker, club.now)
    club.do(deposit, Transfer(None, 100_000, Method.FREE), club.banker, club.now)
    price(club, "0.50")
    return club.player(chips=0)


@pytest.fixture
def desk(club, visit):
    return visit(club.person("Cass", Role.CASHIER))


def test_money_asked_for_on_a_phone_is_taken_at_the_desk(club, visit, ann, desk):
    asked = visit(ann).press("Buy in", at="/chips", amount="$20")
    assert "asked the desk for $20.00 (40 chips)" in asked.text
    assert "Buy in $20.00 (40 chips)" in desk.get("/desk").text
    assert desk.press("Debit/credit").notices == "Ann: 40 chips added, for $20.00 by debit/credit."
    assert club.balance(ann) == 40


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("20.20", "Type $20.00, which leaves $0.20 over, or $20.50."),
        ("0.20", "at least $0.50"),
        ("-5", "at least $0.50"),
        ("€20", "in US dollars"),
        ("", "in US dollars"),
        ("999999999999", "at most $"),
    ],
)
def test_money_is_never_rounded_or_guessed(club, ann, desk, typed, said):
    refused = desk.press("Buy in", at=f"/desk/players/{ann.id}", amount=typed)
    assert said in refused.error_beside("amount")
    assert (refused.typed_in("amount"), club.balance(ann)) == (typed, 0)


@pytest.mark.parametrize(
    ("value", "currency", "notes"),
    [
        ("0.50", "USD", ["$5", "$10", "$20", "$50"]),
        ("4", "EUR", ["€20"]),
        ("100", "JPY", ["¥1,000", "¥2,000", "¥5,000", "¥10,000"]),
        (None, "USD", []),
    ],
)
def test_the_notes_offered_buy_whole_chips(club, visit, value, currency, notes):
    price(club, value, currency)
    buttons = visit(club.player()).get("/chips").document.all("button")
    assert [each.text for each in buttons if each["data-note"]] == notes


@pytest.mark.parametrize(
    ("value", "currency"), [("0.50", "USD"), ("0.5", "JPY"), ("0.025", "KWD"), (None, "USD")]
)
def test_one_press_cashes_out_everything(club, visit, desk, value, currency):
    price(club, value, currency)
    ann = club.player(chips=3001)
    visit(ann).press("Cash out all", at="/chips", amount="1")
    asked = club.read(queue.request_of, ann.id)
    assert (asked.is_buy_in, asked.amount) == (False, 3001)
    assert "3,001 chips out" in desk.press("Cash out all", at=f"/desk/players/{ann.id}").notices
    assert club.balance(ann) == 0


@pytest.mark.parametrize("change", [("2",), ("0.50", "EUR"), (None,)])
def test_a_form_drawn_at_another_value_books_nothing(club, visit, ann, desk, change):
    pages = [
        (visit(ann), "/chips", "Buy in"),
        (desk, f"/desk/players/{ann.id}", "Buy in"),
        (visit(club.banker), "/house/bankroll", "Add"),
    ]
    forms = [(who, who.get(path).fill(label, amount="20")) for who, path, label in pages]
    price(club, *change)
    for who, form in forms:
        refused = who.send(form)
        assert "has just changed" in refused.error_beside("amount")
        assert refused.typed_in("amount") == "20"
    assert (club.balance(ann), club.balance("house")) == (0, 100_000)
    assert club.read(queue.waiting) == []
    assert "chips added" in desk.press("Buy in").notices


def test_a_value_that_changes_once_the_form_is_checked_books_nothing(club, ann, desk, monkeypatch):
    check = CounterForm.validate
    monkeypatch.setattr(CounterForm, "validate", lambda form: (check(form), price(club, "2"))[0])
    refused = desk.press("Buy in", at=f"/desk/players/{ann.id}", amount="20")
    assert "has just changed" in refused.error_beside("amount") and club.balance(ann) == 0


def test_a_request_made_at_another_value_is_cancelled(club, visit, ann, desk):
    phone = visit(ann)
    phone.press("Buy in", at="/chips", amount="20")
    tap = desk.get("/desk").fill("Cash")
    price(club, "2")
    assert "Nothing was done" in desk.send(tap).notices and club.balance(ann) == 0
    assert "cancelled your request" in phone.get("/chips").text


def test_a_loss_limit_is_typed_and_shown_as_money(club, visit, ann):
    phone = visit(ann)
    assert "$10.00 (20 chips)" in phone.press("Set my", at="/chips/limit", daily_loss="10").text
    assert phone.get("/chips/limit").typed_in("daily_loss") == "10.00"
    phone.press("Set my", daily_loss="0")
    assert club.read(limits_of, ann.id, club.now).own == 0
