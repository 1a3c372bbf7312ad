"""Numbers, money and dates in each language, and typing them back."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from babel import Locale
from hypothesis import example, given, settings
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict
from wtforms import Form

from bank.cashier.money import money, money_figure, most_decimals, read_money
from bank.cashier.settings import revise_settings
from bank.odds import share_wording
from bank.refusals import BadAmount
from bank.web.forms import base
from bank.web.forms.money import currencies
from bank.web.languages import language_names, marks_of
from bank.web.rendering import day, long_day
from bank.web.views import figures
from bank.words import ENGLISH, Language

# Ours, and some that could be added: they place the sign or mark the thousands in other ways.
CODES = {*language_names(), "de_CH", "nl", "pt_BR", "pl", "tr", "ja", "he", "ar", "hi"} - {"en"}
LANGUAGES = {code: Language(code, marks=marks_of(Locale.parse(code))) for code in sorted(CODES)}
LANGUAGES["en"] = ENGLISH
CURRENCIES = st.sampled_from([None, "EUR", "JPY", "KWD"]) | st.sampled_from(list(currencies()))
TYPED = st.text("0150,. \u202f€-", max_size=9) | st.from_regex(
    r"[0-9]{1,3}([., ][0-9]{2,3}){1,3}", fullmatch=True
)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


class Fee(Form):
    fee = base.WholeField("Fee", least=0, most=10**12)


def whole(text, language):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(base, "language", lambda: language)
        form = Fee(MultiDict({"fee": text}))
        return form.fee.data if form.validate() else None


def cash(text, currency, language):
    try:
        return read_money(text, currency, language)
    except BadAmount:
        return None


@pytest.mark.parametrize(
    ("words", "english", "german"),
    [
        (figures.signed(-1500), "−1,500", "−1 500"),
        (figures.percent(0.975), "97.5%", "97,5 %"),
        (share_wording(Fraction(1, 8)), "12.5%", "12,5 %"),
        (money("-1234.5", "EUR"), "−€1,234.50", "−1 234,50 €"),
        (money("1234.5", "KWD"), "KWD1,234.500", "1 234.500 KWD"),
        (money("1000", "CZK", whole=True), "CZK1,000", "1 000 CZK"),
        (day(date(2026, 10, 3)), "3 Oct 2026", "3. Okt. 2026"),
        (long_day(date(2026, 10, 3)), "Saturday 3 October 2026", "Samstag, 3. Oktober 2026"),
    ],
)
def test_a_figure_is_written_as_the_language_writes_it(words, english, german):
    assert (words, LANGUAGES["de"].say(words).split()) == (english, german.split())


def test_an_ordinal_takes_the_form_that_its_language_gives_the_number():
    places = [figures.ordinal(place) for place in (1, 2, 3, 4, 11, 21, 112, 1002)]
    assert places == ["1st", "2nd", "3rd", "4th", "11th", "21st", "112th", "1,002nd"]
    # With no catalogue, the English shows which form was chosen. French has one for 1 alone.
    assert [LANGUAGES["fr"].say(places[index]) for index in (0, 1, 5)] == ["1st", "2th", "21th"]


@seeded
@given(st.integers(-(10**11), 10**11), st.integers(0, 4), CURRENCIES)
@example(1500, 0, "JPY")
@example(1500, 3, "KWD")
def test_what_any_language_prints_is_typed_back_in_any_language(units, places, currency):
    amount = Decimal(units).scaleb(-min(places, most_decimals(currency)))
    for printing in LANGUAGES.values():
        for words in (money(amount, currency), money_figure(f"{amount:f}", currency)):
            printed = printing.say(words)
            assert read_money(printed, currency, printing) == amount
            assert {cash(printed, currency, LANGUAGES[code]) for code in ("en", "de")} <= {
                amount,
                None,
            }
        assert whole(printing.say(figures.chips(abs(units))), printing) == abs(units)


@seeded
@given(TYPED, CURRENCIES)
def test_any_text_is_refused_or_read_alike_in_all_languages(text, currency):
    readings = {cash(text, currency, language) for language in LANGUAGES.values()}
    readings |= {whole(text, language) for language in LANGUAGES.values()}
    assert len(readings - {None}) <= 1


@pytest.mark.parametrize(("code", "held"), [("en", 1500), ("de", 0)])
@pytest.mark.parametrize("value", [None, Decimal(1)])
def test_a_lone_comma_is_refused_where_it_is_the_decimal_mark(club, visit, code, held, value):
    club.do(revise_settings, {"chip_value": value}, club.banker, club.now)
    ann, desk = club.player(chips=0), visit(club.banker)
    desk.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = code
    page = desk.get(f"/desk/players/{ann.id}")
    page = desk.press(page.document.one("button", name="deposit").text, amount="1,500")
    assert club.balance(ann) == held
    assert held or "1,500" in page.document.one(id="amount-help").text
