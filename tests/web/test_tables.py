"""Opening, naming and re-pricing tables."""

import pytest

from bank.audit.database import audit
from bank.cashier.settings import revise_settings
from bank.odds import read_odds
from bank.seasons.planning import FinalPlan, open_final
from bank.tables.managing import list_tables, open_preset, set_table_open
from bank.tables.publishing import Preset, presets, versions
from tests.support.books import entries_of
from tests.support.club import ALWAYS_TRIPLES, POT, SATURDAY
from tests.support.sheets import begin_season, score_game

NEW = "/house/tables/new"


@pytest.fixture
def banker(club, visit):
    return visit(club.banker)


def names(club):
    return [table.name for table in club.read(list_tables)]


def test_the_pages_never_leave_two_open_tables_with_one_name(club, banker):
    first = club.table(name="Main table")
    assert banker.get(NEW).typed_in("name") == "Main table 2"
    assert "already called" in banker.press("Open the", name="main  TABLE").error_beside("name")
    banker.press("Open the", name="Snug")
    renaming = f"/house/tables/{first}/name"
    assert "already called" in banker.press("Rename", at=renaming, name="Snug").error_beside("name")
    assert names(club) == ["Main table", "Snug"]

    club.do(set_table_open, first, False, club.banker)
    banker.press("Open the", at=NEW)
    assert "already called" in banker.post(f"/house/tables/{first}/open", open="yes").notices
    banker.press("Rename", at=renaming, name="Window")
    banker.post(f"/house/tables/{first}/open", open="yes")
    assert names(club) == ["Window", "Snug", "Main table"]


@pytest.mark.parametrize(("odds", "seats"), [(POT, 6), (SATURDAY, 1)])
def test_a_table_gets_the_seats_that_suit_its_odds(club, banker, odds, seats):
    version = club.odds(odds)
    banker.press("Open the", at=NEW, odds=str(version))
    assert [table.seats for table in club.read(list_tables)] == [seats]


def test_opening_and_repricing_are_in_the_journal(club, banker):
    table, better = club.table(), club.odds()
    for _ in range(2):
        banker.press("Change the table", at=f"/house/tables/{table}/odds", odds=str(better))
    assert [entry["data"] for entry in entries_of(club.store, "table")] == [
        {"table": table, "odds": 1},
        {"table": table, "odds": 2, "was": 1},
    ]
    for path in ("/audit/staff", f"/journal?table={table}"):
        assert "Corner table opened with odds version 1" in banker.get(path).text
        assert "Corner table re-priced from odds version 1 to 2" in banker.page.text
    assert ",table,,,,,,Corner table,2,,Banker,,was=1" in banker.get("/audit/export/csv").html
    assert club.read(audit).is_sound


def test_a_table_for_one_is_not_offered_a_pots_odds(club, banker):
    table = club.table()
    club.odds(POT)
    offered = banker.get(f"/house/tables/{table}/odds").document.all("input", name="odds")
    assert [choice["value"] for choice in offered] == ["1"]


@pytest.mark.parametrize("slug", presets())
def test_a_preset_opens_once_for_phones_and_once_for_a_cup(club, slug):
    odds = presets()[slug].odds
    phones, cup, *again = (
        club.do(open_preset, odds, club.banker, club.now, uses_real_dice=with_a_cup)
        for with_a_cup in (False, True, False, True)
    )
    assert [table.id for table in again] == [phones.id, cup.id]
    assert [version.odds for version in club.read(versions)] == [odds]
    assert (phones.name, cup.name) == (odds.name, f"{odds.name} 2")
    assert (phones.seats, cup.seats) == (6 if slug in ("pot", "winner-takes-all") else 1, 6)


def test_a_preset_is_a_table_after_one_press_and_still_one_after_two(club, banker):
    for _ in range(2):
        page = banker.press("Open for real dice: Saturday night", at="/odds")
        assert page.path == "/house"
        assert page.notices == "Saturday night is open. It pays back 95.3% of fees."
    assert [(each.seats, each.uses_real_dice) for each in club.read(list_tables)] == [(6, True)]
    assert banker.post("/house/tables/preset", preset="nothing").status == 404
    assert club.read(audit).is_sound


def test_a_risky_preset_leads_to_the_lab_and_opens_nothing(club, banker, monkeypatch):
    monkeypatch.setitem(presets(), "generous", Preset(read_odds(ALWAYS_TRIPLES), "Too kind."))
    page = banker.press("Open for phones: Generous", at="/odds")
    assert page.path.startswith("/odds/lab") and "Confirm that you accept" in page.notices
    assert names(club) == club.read(versions) == []


def test_a_prize_that_the_house_adds_is_listed_in_chips(club, banker):
    table = club.table(POT + "\nadded = 500", seats=2)
    for path in ("/house", "/odds", NEW, f"/house/tables/{table}/odds"):
        assert "adds a prize of 500 chips from the house" in banker.get(path).text


def test_house_keeps_a_tables_buttons_folded_until_it_is_paused(club, banker):
    table = club.table()

    def in_sight():
        row = banker.get("/house").document.one(id="tables")
        folded = row.one("details").all("button")
        return [each.text for each in row.all("button")][len(folded) :]

    assert in_sight() == []
    banker.post(f"/house/tables/{table}/pause", paused="yes")
    assert in_sight() == ["Resume"]


def test_a_new_table_is_not_given_a_finals_odds_unasked(club, banker):
    cup = club.table(SATURDAY, uses_real_dice=True)
    season = begin_season(club, "best")
    for name, total in (("Ann", 90), ("Bob", 80)):
        score_game(club, cup, {club.player(name): total}, 10)
    club.do(open_final, season.id, FinalPlan(players=2, prize=500), club.banker, club.now)
    banker.press("Open the", at=NEW)
    assert [table.odds_id for table in club.read(list_tables)] == [1, 2, 1]


def test_a_fee_is_typed_without_the_desks_banknote_buttons(club, banker):
    terms = {"chips": "sold", "chip_value": "0.50", "currency": "USD"}
    club.do(revise_settings, terms, club.banker, club.now)
    page = banker.get(f"/house/tables/{club.table()}/odds")
    assert [each.text for each in page.document.one("main").all("button")] == ["Change the table"]
