from decimal import Decimal

import pytest

from bank.cashier.money import local_currency
from bank.ledger import HOUSE, balance
from bank.ops.setup import setup_token
from bank.store.settings import read_settings
from bank.tables.managing import list_tables
from bank.web import create_app
from bank.web.context import service
from tests.support.books import entries_of
from tests.support.club import PASSWORD
from tests.support.visiting import Visitor


@pytest.fixture
def founder(tmp_path, url, store):
    """At the set-up form."""
    app = create_app(tmp_path, url=url)
    visitor = Visitor(app.test_client())
    visitor.get(f"/set-up/{store.write(setup_token)}")
    yield visitor
    service(app).store.engine.dispose()


def open_bank(founder, **typed):
    usual = {"title": "The Crown", "name": "Banker", "password": PASSWORD, "crowd": "40"}
    return founder.press("Open the bank", **usual | typed)


def test_the_longest_way_to_the_poster_is_two_pages_and_at_most_450_words(founder):
    pages = [founder.page, open_bank(founder, chips="sold", cost="2", most_to_lose="10")]
    assert pages[-1].path == "/poster"
    assert sum(len(page.document.one("body").text.split()) for page in pages) <= 450


@pytest.mark.parametrize(
    ("most_to_lose", "names", "said"),
    [
        (2000, ["Saturday night", "Beat the bank", "Friendly pot"], "$2,000.00 at most"),
        (1999, ["Little and often", "Beat the bank", "Friendly pot"], "$1,999.00 at most"),
        (80, ["Beat the bank", "Friendly pot"], "$80.00 at most"),
        (79, ["Friendly pot", "Winner takes all"], "would have to risk $80.00"),
        (0, ["Friendly pot", "Winner takes all"], "cannot cost you anything"),
    ],
)
def test_stakes_get_the_best_odds_that_the_banker_can_afford(
    founder, store, most_to_lose, names, said
):
    page = open_bank(founder, chips="sold", cost="2", most_to_lose=str(most_to_lose))
    assert said in page.notices
    with store.read() as session:
        assert [table.name for table in list_tables(session)] == names
        assert balance(session, HOUSE) == 10 * most_to_lose
    assert founder.get("/house").document.one(id="readiness").all("li")[2]["class"] == "met"


def test_set_up_checks_only_the_fields_that_it_shows(founder, store):
    page = open_bank(founder, chips="sold", cost="lots", most_to_lose="", crowd="")
    assert all(map(page.error_beside, ("cost", "most_to_lose", "crowd")))
    assert "more than 0" in open_bank(founder, chips="charity", cost="0").error_beside("cost")
    assert "at most" in open_bank(founder, cost="2000000").error_beside("cost")
    page = open_bank(founder, title=" ", cost="2")
    assert page.error_beside("title") == "Give a name for the club."
    open_bank(founder, chips="play", cost="lots", time_zone="Nowhere/Land")
    bank = store.write(read_settings)
    assert (bank.welcome_chips, bank.chip_value, bank.time_zone) == (100, None, "UTC")
    assert [entry["data"]["method"] for entry in entries_of(store, "deposit")] == ["free"]


def test_settings_keep_what_a_hidden_field_held(founder, store):
    open_bank(founder, chips="play")
    founder.press("Save", at="/settings", welcome_chips="٧٠")
    founder.press("Save", at="/settings", chips="sold", welcome_chips="", chip_value="2")
    founder.press("Save", at="/settings", chips="play", chip_value="lots")
    founder.press("Save", at="/poster", sign_up="open", join_code="x" * 41, wifi_name="Hall")
    bank = store.write(read_settings)
    assert (bank.chips, bank.welcome_chips, bank.chip_value) == ("play", 70, 2)
    assert (bank.wifi_name, bank.join_code) == ("Hall", "")


@pytest.mark.parametrize(
    ("cost", "value", "fee"),
    [
        ("₹100", "1", 100),
        ("10", "1", 10),
        ("1", "0.1", 10),
        ("2.50", "0.1", 25),
        ("0.05", "0.01", 5),
    ],
)
def test_a_game_costs_enough_whole_chips_to_share_out(founder, store, cost, value, fee):
    open_bank(founder, chips="charity", cost=cost, currency="INR")
    with store.read() as session:
        bank, tables = read_settings(session), list_tables(session)
        assert {table.odds_version.odds.max_fee for table in tables} == {fee}
    assert (bank.chip_value, bank.currency) == (Decimal(value), "INR")
    assert founder.press("Save", at="/settings").notices == "The settings are saved."
    assert store.write(read_settings) == bank


@pytest.mark.parametrize(
    ("zone", "languages", "currency"),
    [
        ("Europe/Dublin", ["en-US"], "EUR"),
        ("Asia/Calcutta", [], "INR"),
        ("UTC", ["en", "zh-Hant-TW"], "TWD"),
        ("UTC", ["*", "es-419"], None),
    ],
)
def test_the_currency_is_that_of_the_browsers_place(zone, languages, currency):
    assert local_currency(zone, languages) == currency


@pytest.mark.parametrize(("browser", "language"), [("es-MX, en;q=0.8", "es"), ("ja", "en")])
def test_the_banks_language_comes_from_the_browser_and_is_changed_in_settings(
    founder, store, browser, language
):
    founder.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = browser
    open_bank(founder)
    founder.press("Save", at="/settings", crowd="50")
    with store.read() as session:
        assert read_settings(session).language == language
    founder.press("Save", at="/settings", language="de")
    assert founder.get("/board").document.one("html")["lang"] == "de"


def test_a_large_charity_night_gets_the_largest_bankroll_there_is(founder, store):
    page = open_bank(founder, chips="charity", cost="50000", currency="IDR", crowd="500")
    assert page.path == "/poster"
    with store.read() as session:
        assert balance(session, HOUSE) == 1_000_000_000


def test_a_preset_opens_at_what_a_game_costs_here(founder, store):
    open_bank(founder, chips="sold", cost="2", most_to_lose="100")
    assert "Fee: 20 chips" in founder.get("/odds").document.one(id="preset-saturday").text
    for preset in ("pot", "saturday"):
        founder.post("/house/tables/preset", preset=preset)
    with store.read() as session:
        offered = {table.name: table.odds_version.odds for table in list_tables(session)}
    assert list(offered) == ["Beat the bank", "Friendly pot", "Saturday night"]
    assert {(odds.min_fee, odds.max_fee) for odds in offered.values()} == {(20, 20)}
