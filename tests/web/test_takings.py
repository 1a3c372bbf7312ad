"""Books' first page, and its spreadsheet, against sums done on paper."""

import csv
import io
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from bank.cashier.other_money import Payment, Purpose, book_money
from bank.cashier.reversals import correct_amount, reverse
from bank.cashier.settings import revise_settings
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.games.tallies import tonight
from bank.ledger import Entry, EntryKind
from bank.nights.cash_box import Count, close_night, reckon_box
from bank.nights.closing import stop_new_games
from bank.reports.charity import raised_so_far
from bank.reports.takings import takings
from tests.support.club import Club
from tests.support.databases import on_both_databases
from tests.support.sheets import score_game

SHOWN = ("Taken", "Paid out", "Spent", "Over or short", "Kept", "Owed", "Made")


class Treasury:
    def __init__(self, club, visit):
        self.club, self.visit, self.ann = club, visit, club.player(chips=0)

    def do(self, use_case, *arguments):
        return self.club.do(use_case, *arguments, self.club.banker, self.club.now)

    def set(self, **changes):
        self.do(revise_settings, changes)

    def buy(self, chips, method=Method.CASH):
        return self.do(deposit, Transfer(self.ann.id, chips, method)).number

    def cash_out(self, chips, method=Method.CASH):
        self.do(withdraw, Transfer(self.ann.id, chips, method))

    def book(self, purpose, amount, method=Method.CASH):
        return self.do(book_money, Payment(Purpose(purpose), Decimal(amount), method, "Why")).number

    def close(self, over=0, days=7):
        night, opening_float = self.club.read(tonight), Decimal(500)
        expected = self.club.read(reckon_box, night, Count(opening_float)).expected
        count = Count(opening_float, expected + Decimal(over), "Not known", "A fresh float")
        closing = self.do(close_night, night.id, count)
        self.club.now += timedelta(days=days)
        self.do(stop_new_games, False)
        return closing.number

    def read(self, period, query=""):
        """What the page shows, oldest first, once the spreadsheet is seen to say the same."""
        banker = self.visit(self.club.banker)
        self.page = banker.get(f"/audit{query}")
        table = self.page.document.one(id=f"by-{period.lower()}")
        shown = [
            {cell["data-heading"]: cell.text for cell in row.all("td") if cell["data-heading"]}
            for row in table.one("tbody").all("tr")
        ]
        sheet = banker.get(f"/audit/takings.csv{query}").html.lstrip("\ufeff")
        rows = csv.DictReader(io.StringIO(sheet))
        self.saved = [row for row in rows if period.lower() in row["Period"].lower()][::-1]
        for on_page, row in zip(shown[::-1], self.saved, strict=True):
            for heading in SHOWN:
                figure = on_page.get(heading, row["Kept"] if heading == "Made" else "0")
                plain = figure.translate(str.maketrans("−", "-", "$€,"))
                assert Decimal(plain) == Decimal(row[heading]), heading
        return [" ".join(row.values()) for row in shown[::-1]]


@pytest.fixture
def club(store):
    club = Club(store, bankroll=0)
    club.do(deposit, Transfer(None, 100_000, Method.FREE), club.banker, club.now)
    return club


@pytest.fixture
def bank(club, visit):
    return Treasury(club, visit)


@on_both_databases
def test_a_mistake_put_right_later_leaves_the_signed_night_alone(bank):
    bank.set(chips="sold", chip_value=Decimal("0.5"), currency="USD")
    bank.do(deposit, Transfer(None, 2000, Method.CASH))
    slip = bank.buy(200)
    bank.buy(40, Method.CARD)
    bank.buy(10, Method.FREE)
    bank.cash_out(60)
    gift = bank.book("donation", 25)
    bank.book("expense", "12.50", Method.CARD)
    bank.book("banked", 300)
    shortfall = bank.close(over="-10.20") - 1
    first = "$145.00 $30.00 $12.50 −$10.20 $92.30 $95.00 −$2.70"
    assert bank.read("Night") == [first]
    (row,) = bank.saved
    assert (Decimal(row["Put into the bankroll"]), row["Taken to the bank"]) == (1000, "300")
    assert "lost $2.70 in 2026" in bank.page.text

    bank.do(correct_amount, slip, 180, "Ten dollars too many")
    bank.do(reverse, shortfall, "That was why")
    bank.do(reverse, gift, "Booked twice")
    second = "−$35.00 $0.00 $0.00 $10.20 −$24.80 $85.00 −$14.80"
    assert bank.read("Night") == [first, second] and "not closed yet" in bank.page.text
    bank.close()
    assert bank.read("Night") == [first, second]
    both = ["$110.00 $30.00 $12.50 $0.00 $67.50 $85.00 −$17.50"]
    assert bank.read("Month") == bank.read("Year") == both


def test_each_night_keeps_its_own_value_and_currencies_are_never_added(bank):
    for value, currency in ((1, "USD"), (2, "USD"), (5, "EUR")):
        bank.set(chips="sold", chip_value=Decimal(value), currency=currency)
        bank.buy(10)
        bank.cash_out(4)
        bank.cash_out(6, Method.FREE)
        bank.close()
    assert bank.read("Year") == [
        "$30.00 $12.00 $0.00 $18.00 $0.00",
        "€50.00 €20.00 €0.00 €30.00 €0.00",
    ]


def test_a_debt_forgiven_is_made_in_the_currency_that_it_was_owed_in(bank):
    bank.set(chips="sold", chip_value=Decimal(1), currency="USD")
    bank.buy(10)
    bank.close()
    bank.cash_out(10, Method.FREE)
    bank.set(currency="EUR")
    bank.buy(3)
    assert bank.read("Year") == [
        "$10.00 $0.00 $0.00 $10.00 $0.00 $10.00",
        "€3.00 €0.00 €0.00 €3.00 €3.00 €0.00",
    ]


def test_charity_takes_what_it_raised_and_owes_nothing(bank):
    bank.set(chips="charity")
    bank.buy(50)
    bank.close(over=2)
    assert bank.read("Year") == ["50 0 0 2 52 0"] and "made 52 chips" in bank.page.text
    bank.set(chip_value=Decimal("0.5"), currency="EUR")
    bank.book("ticket", 15, Method.CARD)
    bank.book("donation", 500)
    bank.book("expense", 40)
    assert bank.read("Year") == ["€540.00 €0.00 €40.00 €1.00 €501.00 €0.00"]
    assert bank.club.read(raised_so_far).in_all == "€540.00"


def test_play_chips_are_no_money_but_a_donation_is(bank):
    bank.set(chips="play", currency="USD")
    assert "No money has changed hands yet" in bank.visit(bank.club.banker).get("/audit").text
    bank.buy(100, Method.FREE)
    bank.club.play(bank.club.table(), bank.ann)
    bank.close()
    assert bank.read("Year") == [""] and "Play chips. No money" in bank.page.text
    bank.book("donation", 20)
    bank.close(over=-1)
    assert bank.read("Night") == ["", "$20.00 $0.00 $0.00 −$1.00 $19.00 $0.00"]


def test_what_the_house_sets_aside_for_a_running_game_is_not_owed(bank):
    bank.set(chips="sold", chip_value=Decimal(1), currency="USD")
    bank.buy(100)
    bank.club.enter(bank.club.table(), bank.ann, fee=10)
    assert bank.read("Night") == ["$100.00 $0.00 $0.00 $100.00 $90.00 $10.00"]


def test_a_night_past_midnight_stays_in_its_month_and_year(bank):
    club = bank.club
    bank.set(chips="sold", chip_value=Decimal(1), currency="USD", time_zone="America/New_York")
    table = club.table(uses_real_dice=True)
    # Half past midnight there, and then the next evening.
    for hour, chips in ((5.5, 100), (24, 30)):
        club.now = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(hours=hour)
        bank.buy(chips)
        score_game(club, table, {bank.ann: 1})
        club.now += timedelta(hours=7)
        bank.close(days=0)
    assert bank.read("Month") == ["$30.00 $0.00 $0.00 $30.00 $110.00 $10.00"]
    assert bank.read("Month", "?year=2026") == ["$100.00 $0.00 $0.00 $100.00 $90.00 $10.00"]
    assert bank.saved[0]["First day"] == "2026-12-01"
    assert "Thursday 31 December 2026" in bank.page.text
    assert "Thursday 31 December 2026" in bank.visit(club.banker).get("/nights/1").text
    assert "no nights in 1999" in bank.visit(club.banker).get("/audit?year=1999").text


def test_no_game_is_read_and_a_closed_night_only_once(bank, monkeypatch):
    club, read, parse, seen = bank.club, [], Entry.parse, {}
    bank.set(chips="sold", chip_value=Decimal(1), currency="USD")
    bank.buy(100)
    club.play(club.table(), bank.ann)
    bank.close()
    monkeypatch.setattr(Entry, "parse", lambda *row: read.append(parse(*row).kind) or parse(*row))
    first = club.read(takings, None, club.now, seen)
    assert set(read) == {EntryKind.DEPOSIT, EntryKind.CHIPS, EntryKind.NIGHT}
    read.clear()
    assert club.read(takings, None, club.now, seen) == first
    assert set(read) == {EntryKind.CHIPS, EntryKind.NIGHT}


def test_an_expense_stays_in_its_year_when_the_next_night_is_in_another(bank):
    club = bank.club
    bank.set(chips="charity", chip_value=Decimal(1), currency="USD")
    club.now = datetime(2026, 12, 13, 20, tzinfo=UTC)
    bank.buy(500)
    bank.close()
    bank.book("expense", 300)
    years = ["$500.00 $0.00 $300.00 $200.00 $0.00"]
    assert bank.read("Year") == years
    club.now += timedelta(days=20)
    assert bank.read("Year") == years
    bank.buy(70)
    club.play(club.table(), bank.ann)
    bank.close()
    assert bank.read("Year") == [*years, "$70.00 $0.00 $0.00 $70.00 $0.00"]
    assert bank.read("Night", "?year=2026")[-1] == "$0.00 $0.00 $300.00 −$300.00 $0.00"
    assert "Between nights, up to Sunday 20 December 2026" in bank.page.text


@pytest.mark.parametrize("typed", [{}, {"opening_float": "100"}, {"opening_float": "500"}])
def test_cash_that_was_banked_between_nights_leaves_the_box_once(bank, typed):
    club = bank.club
    bank.set(chips="charity", chip_value=Decimal(1), currency="USD")
    bank.close(days=2)
    bank.book("banked", 400)
    club.now += timedelta(days=5)
    bank.buy(30)
    bank.book("donation", 5)
    club.play(club.table(), bank.ann)
    banker = bank.visit(club.banker)
    page = banker.get("/nights/2/close")
    assert "$400.00 was booked out of it" in page.text
    assert Decimal(page.typed_in("opening_float")) == 100
    assert banker.press("Close the night", counted="135", **typed).path == "/nights/2"


def test_tickets_booked_before_the_night_was_made_a_charity_one_are_raised(bank):
    bank.set(chips="play", currency="USD")
    bank.book("donation", 7)
    bank.close()
    bank.book("ticket", 500)
    for value in (1, 2):
        bank.set(chips="charity", chip_value=Decimal(value))
    assert bank.club.read(raised_so_far) == ("$500.00", "$500.00")


def test_a_surplus_is_booked_from_a_spanish_browser_and_closing_stays_in_english(bank):
    bank.set(chips="charity", chip_value=Decimal(1), currency="CLP")
    banker = bank.visit(bank.club.banker)
    banker.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "es"
    page = banker.press("Close the night", at="/nights/1/close", counted="5000")
    form = banker.get(page.document.one(id="unbooked").one("a")["href"]).fill("Anotar", note="Jar")
    assert banker.send(form).notices.startswith("Booked: Donation of CLP5,000")
