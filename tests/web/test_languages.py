"""Which language a page takes, and what stays the same in all of them."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from babel import Locale

from bank.accounts import Role
from bank.cashier.settings import revise_settings
from bank.games.entering import GATHERING_LAPSES
from bank.odds.reading.spelling import parse_prize
from bank.odds.wording import chips_wording, returns_wording
from bank.web import languages
from bank.web.languages import read_catalogue
from bank.words import ngettext
from tests.games.company import gather, wait
from tests.support.club import ALWAYS_TRIPLES, PASSWORD


def language_of(visitor, path, browser=None):
    headers = {"Accept-Language": browser} if browser else {}
    html = visitor.client.get(path, headers=headers, follow_redirects=True).text
    return html.partition('<html lang="')[2].partition('"')[0]


@pytest.mark.parametrize(
    ("browser", "expected"),
    [
        (None, "de"),
        ("ja, *;q=0.1", "de"),
        ("es-MX, en;q=0.8", "es"),
        ("ja, fr-CA;q=0.9, es;q=0.5", "fr"),
        ("fr;q=0, en-GB;q=0.3", "en"),
    ],
)
def test_a_page_follows_the_browser_and_then_the_bank(club, visit, browser, expected):
    club.do(revise_settings, {"language": "de"}, club.banker, club.now)
    assert language_of(visit(), "/rules", browser) == expected


def test_one_tap_at_the_door_comes_before_the_browser_and_outlasts_signing_in(club, visit):
    phone = visit()
    assert phone.press("Français", at="/").path == "/"
    assert language_of(phone, "/rules", "es") == "fr"
    phone.post("/sign-in", name=club.player().name, password=PASSWORD)
    assert language_of(phone, "/statement", "es") == "fr"
    phone.post("/sign-out")
    assert not phone.is_signed_in and language_of(phone, "/rules", "es") == "fr"


@pytest.mark.parametrize(
    "address",
    ["/sign-up?code=Jo's+(pub)!", "/sign-in?next=/chips", "/code?name=Al", "/card", "/rules"],
)
def test_choosing_a_language_leads_back_to_the_same_address(visit, address):
    page = visit().press("Deutsch", at=address)
    assert (page.path, page.document.one("html")["lang"]) == (address, "de")


def test_the_menu_offers_languages_only_where_the_page_would_change(club, visit):
    banker = visit(club.banker)
    offered = {
        address: len(banker.get(address).document.all("form", action="/language"))
        for address in ("/desk", "/sign-in", "/house", "/tokens", "/board")
    }
    assert offered == {"/desk": 1, "/sign-in": 1, "/house": 0, "/tokens": 0, "/board": 0}


def test_the_poster_is_in_the_banks_language_on_an_english_page(club, visit):
    banker = visit(club.banker)
    club.do(revise_settings, {"language": "de"}, club.banker, club.now)
    page = banker.get("/poster").document
    assert page.one("html")["lang"] == "en"
    assert page.one("div", lang="de").one(id="poster")


def test_the_scoreboard_takes_the_banks_language_and_the_bankers_pages_english(club, visit):
    banker, auditor = visit(club.banker), visit(club.person("Audrey", Role.AUDITOR))
    player = visit(club.player())
    club.do(revise_settings, {"language": "de"}, club.banker, club.now)
    assert language_of(visit(), "/board", "es") == "de"
    assert language_of(banker, "/house", "es") == language_of(auditor, "/audit", "es") == "en"
    assert language_of(banker, "/desk", "es") == "es"
    assert language_of(player, "/house", "es") == "es"


def test_the_analysis_of_odds_is_the_bankers_and_is_in_english(club, visit):
    club.table()
    guest = visit(club.player()).get("/odds/1").text
    assert "of every 100 chips paid here come back" in guest
    assert "You may pass the first throw." in guest
    assert "Standard deviation" not in guest
    banker = visit(club.banker).client.get("/odds/1", headers={"Accept-Language": "de"}).text
    assert '<html lang="de"' in banker
    assert "Standard deviation" in banker.partition('<div lang="en">')[2]


def test_the_banks_own_reason_for_a_refund_is_translated(club, visit, monkeypatch):
    spanish = {"Nobody started the game, so it lapsed.": "Nadie la empezó."}
    catalogue = languages.language_of(Locale("es")).catalogue
    monkeypatch.setattr(catalogue, "gettext", lambda message: spanish.get(message, message))
    game, (ann,) = gather(club, ALWAYS_TRIPLES, 1, seats=3)
    wait(club, GATHERING_LAPSES.total_seconds())
    phone = visit(ann)
    for path in ("/statement", f"/games/{game}"):
        assert "Nadie la empezó." in phone.client.get(path, headers={"Accept-Language": "es"}).text


def test_a_refusal_is_translated_on_a_page_with_its_values_as_text(app, club, visit):
    name = club.player("<b>%(x)s & Jo").name
    phone = visit()
    phone.press("Español", at="/")
    page = phone.post("/sign-up", name=name, password=PASSWORD)
    answer = app.test_client().post(
        "/api/v1/accounts",
        json={"name": name, "password": PASSWORD},
        headers={"Accept-Language": "es"},
    )
    catalogue = read_catalogue("es")
    (message,) = (
        each
        for each in catalogue
        if each.id and answer.json["detail"] == str(each.id).replace("%(name)s", name)
    )
    assert page.error_beside("name") == message.string % {"name": name} != answer.json["detail"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en", ["0 chips", "1 chip", "1,500 chips"]),
        ("es", ["0 fichas", "1 ficha", "1\u202f500 fichas"]),
        ("fr", ["0 jeton", "1 jeton", "1\u202f500 jetons"]),
    ],
)
def test_each_language_has_its_own_plurals(code, expected):
    speaking = languages.language_of(Locale.parse(code))
    counts = (ngettext("%(num)s chip", "%(num)s chips", count) for count in (0, 1, 1500))
    assert list(map(speaking.say, counts)) == expected


@pytest.mark.parametrize("code", ["en", "es", "fr", "de"])
def test_the_odds_on_a_wall_sheet_can_be_typed_back(code):
    speaking = languages.language_of(Locale.parse(code))
    for returns in map(Fraction, (0, "1/2", 1, 2, "5/2", 4, 1001)):
        assert parse_prize(speaking.say(returns_wording(returns))) == (returns, 0)
    for chips in (1, 50, 12_500):
        assert parse_prize(speaking.say(chips_wording(chips))) == (0, chips)


def test_a_catalogue_is_found_though_babel_spells_its_language_otherwise(
    visit, tmp_path, monkeypatch
):
    shutil.copy(Path(languages.FOLDER, "es.po"), tmp_path / "zh_CN.po")
    monkeypatch.setattr(languages, "FOLDER", str(tmp_path))
    languages.language_names.cache_clear()
    try:
        assert language_of(visit(), "/rules", "zh-CN") == "zh-CN"
    finally:
        languages.language_names.cache_clear()
