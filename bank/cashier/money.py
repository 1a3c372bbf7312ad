"""Amounts of cash, in the club's currency: showing them, and reading them as people write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import (
    NumberFormatError,
    format_currency,
    get_currency_name,
    get_currency_precision,
    get_currency_symbol,
    get_group_symbol,
    get_territory_currencies,
    parse_decimal,
)

from bank.ledger import MOST_CHIPS
from bank.refusals import BadAmount
from bank.store.text import plain_number
from bank.words import ENGLISH, Language, Words, _, figure

# 1,234.50 as English pages write it, 1.234,50 and 1,00,000.
_WAYS_OF_WRITING = ("en", "de", "en_IN")
_FIGURES = re.compile(r"[0-9., ]{0,24}[0-9]")
_TOO_MUCH = 10**12
# Babel knows nothing of banknotes. Most other currencies have a 5, a 10, a 20 and a 50.
_NOTES = {
    (10, 20, 50, 100): "AED BRL CHF CNY GHS PEN PLN RON ZAR",
    (20, 50, 100, 200): "EGP HKD ILS MAD SEK TRY",
    (50, 100, 200, 500): "DKK INR MXN NOK PHP UAH",
    (50, 100, 500, 1000): "BDT KES LKR NPR PKR THB",
    (100, 200, 500, 1000): "CZK NGN RSD RUB TWD",
    (1000, 2000, 5000, 10_000): "ARS CLP HUF ISK JPY",
    (1000, 5000, 10_000, 50_000): "KRW",
    (10_000, 20_000, 50_000, 100_000): "COP IDR VND",
}


def money(amount: Decimal | str, currency: str | None, *, whole: bool = False) -> Words:
    """Never rounded: a chip may be worth half a yen. With no currency, the amount is in chips.

    A banknote is `whole`, and has no decimal places.
    """
    if currency is None:
        return figure(f"{Decimal(amount):,f}".replace("-", "−"))
    english = format_currency(Decimal(amount), currency, locale="en", decimal_quantization=False)
    # The sign is the same in every language, and the minus comes first, for `read_money`.
    sign = get_currency_symbol(currency, "en")
    minus, figures = "−" * english.startswith("-"), english.replace(sign, "").lstrip("-")
    if whole:
        figures = figures.partition(".")[0]

    def said_in(language: Language) -> str:
        pattern = language.locale.currency_formats["standard"]
        shown = (
            pattern.prefix[0] + language.say(money_figure(figures, currency)) + pattern.suffix[0]
        )
        return f"{minus}{shown}".replace("¤", sign)

    return Words(said_in)


def money_figure(english: str, currency: str | None) -> Words:
    """Dinars keep their point in every language, since 1,500 of them would be refused."""
    if most_decimals(currency) == 2:
        return figure(english)
    return Words(
        lambda language: ".".join(language.say(figure(part)) for part in english.split("."))
    )


def currency_name(currency: str) -> Words:
    """In the plural."""
    return Words(lambda language: get_currency_name(currency, 2, language.locale))


def local_currency(time_zone: str, languages: Iterable[str]) -> str | None:
    """The zone comes first, since browsers all over the world ask for American English."""
    zone = get_global("zone_aliases").get(time_zone, time_zone)
    places = [get_global("zone_territories").get(zone, "")]
    places += [language.partition("-")[2][-2:] for language in languages]
    return next((code for place in places for code in get_territory_currencies(place)), None)


def most_decimals(currency: str | None) -> int:
    return max(2, get_currency_precision(currency)) if currency else 2


def read_money(text: str, currency: str | None, language: Language = ENGLISH) -> Decimal:
    """Reads whatever `money` shows. What could mean two amounts is refused.

    The language of the page never changes an amount. It can only cause a refusal.
    """
    typed = plain_number(text)
    figures = _without_sign(typed.removeprefix("-"), currency)
    readings = _readings(figures)
    if not readings:
        raise _unreadable(currency)
    decimals = most_decimals(currency)
    # Only a lone mark before three digits has two readings. The page's own use of it stands:
    # dinars are shown as 1.500, and in English yen are shown as 1,500.
    own_mark = "." if decimals > 2 else None if language.has_decimal_comma else ","
    if len(set(readings)) > 1 and not (own_mark and own_mark in figures):
        raise _ambiguous(figures, min(readings), max(readings), currency)
    amount = readings[0]
    if -int(amount.as_tuple().exponent) > decimals:
        raise BadAmount(_("Use at most %(places)s decimal places.", places=decimals))
    if amount >= _TOO_MUCH:
        raise BadAmount(_("Type an amount below %(limit)s.", limit=_TOO_MUCH))
    return -amount if typed.startswith("-") else amount


def usual_notes(currency: str) -> tuple[int, ...]:
    return next((notes for notes, used in _NOTES.items() if currency in used), (5, 10, 20, 50))


def chips_for(
    text: str, chip_value: Decimal, currency: str, least: int = 1, language: Language = ENGLISH
) -> int:
    """Never rounded: money that is no whole number of chips is refused."""
    amount = read_money(text, currency, language)

    def cost(chips: int) -> str:
        return money(chips * chip_value, currency)

    if amount < least * chip_value:
        raise BadAmount(_("Type at least %(amount)s.", amount=cost(least)))
    if amount > MOST_CHIPS * chip_value:
        raise BadAmount(_("Type at most %(amount)s.", amount=cost(MOST_CHIPS)))
    chips = int(amount // chip_value)
    if change := amount % chip_value:
        raise BadAmount(
            _(
                "%(amount)s is not a whole number of chips. Type %(less)s, "
                "which leaves %(change)s over, or %(more)s.",
                amount=money(amount, currency),
                less=cost(chips),
                change=money(change, currency),
                more=cost(chips + 1),
            )
        )
    return chips


def _unreadable(currency: str | None) -> BadAmount:
    example = money_figure("120.50", currency)
    if currency is None:
        return BadAmount(_("Type an amount in chips, like 120 or %(example)s.", example=example))
    return BadAmount(
        # Translators: The currency is a plural, such as "euros".
        _(
            "Type an amount in %(currency)s, like 120 or %(example)s.",
            currency=currency_name(currency),
            example=example,
        )
    )


def _ambiguous(typed: str, less: Decimal, more: Decimal, currency: str | None) -> BadAmount:
    if less != round(less, places := most_decimals(currency)):
        return BadAmount(
            _(
                "%(typed)s is ambiguous. Type %(more)s, or use at most %(places)s decimal places.",
                typed=typed,
                more=str(more),
                places=places,
            )
        )
    return BadAmount(
        _(
            "%(typed)s is ambiguous. Type %(less)s or %(more)s.",
            typed=typed,
            less=money_figure(f"{less.normalize():f}", currency),
            more=str(more),
        )
    )


def _readings(figures: str) -> list[Decimal]:
    """The English one comes first."""
    if not _FIGURES.fullmatch(figures):
        return []
    readings = []
    for locale in _WAYS_OF_WRITING:
        group = get_group_symbol(locale)
        # Where spaces part the thousands, any other mark is the decimal one.
        if " " in figures and group in figures:
            continue
        with suppress(NumberFormatError):
            readings.append(parse_decimal(figures.replace(" ", group), locale, strict=True))
    return readings


def _without_sign(text: str, currency: str | None) -> str:
    """Another currency's sign is left in place, so that the amount is refused."""
    if currency is None or _FIGURES.fullmatch(text):
        return text
    for sign in _signs(currency):
        # The point in Rs.50 may be the end of the sign or the start of the amount.
        before = re.escape(sign) + (r"(?![.,])" if sign[-1].isalpha() else "")
        figures, count = re.subn(f"(?i)^{before}|{re.escape(sign)}$", "", text, count=1)
        if count:
            return figures.strip()
    return text


@lru_cache(maxsize=256)
def _signs(currency: str) -> list[str]:
    """Its code, and its signs here and wherever it is spent. The longest come first."""
    signs = {currency, get_currency_symbol(currency, "en")}
    for place in get_global("territory_currencies"):
        if currency in get_territory_currencies(place):
            with suppress(UnknownLocaleError):
                signs.add(get_currency_symbol(currency, Locale.parse(f"und_{place}")))
    signs = {plain_number(sign) for sign in signs}
    # People leave the CA off CA$, and the point off kr.
    signs |= {re.sub(r"^[A-Z]+(?=[$£¥])|\.$", "", sign) for sign in signs}
    return sorted(filter(None, signs), key=len, reverse=True)
