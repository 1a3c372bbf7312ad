"""Numbers in words, for people who are no statisticians."""

from functools import lru_cache
from math import lcm

from bank.odds import Odds
from bank.odds.solver import best_outlook
from bank.odds.solver.pricing import LEAST_USUAL_RETURN, MOST_USUAL_RETURN
from bank.rules import Declare, Keep, Move, Pass
from bank.tables.publishing import published_return
from bank.words import ENGLISH, Words, _, figure, ngettext, percentage, pgettext

_SMALL = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def chips(amount: float) -> Words:
    return figure(f"{round(amount):,}".replace("-", "−"))


def signed(amount: float) -> Words:
    return figure(f"+{chips(amount)}") if round(amount) > 0 else chips(amount)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """For pages that are always in English."""
    return f"{chips(number)} {noun if abs(number) == 1 else plural or noun + 's'}"


def ordinal(place: int) -> Words:
    forms = {
        # Translators: 1st. The context names one of CLDR's ordinal forms. Where your language
        # does not have that form, repeat what you give for "other".
        "one": pgettext("ordinal, one", "%(place)sst", place=place),
        # Translators: 2nd.
        "two": pgettext("ordinal, two", "%(place)snd", place=place),
        # Translators: 3rd.
        "few": pgettext("ordinal, few", "%(place)srd", place=place),
        # Translators: English does not have this form. Italian does, for 8 and 11.
        "many": pgettext("ordinal, many", "%(place)sth", place=place),
    }
    # Translators: 4th.
    other = pgettext("ordinal, other", "%(place)sth", place=place)
    return Words(
        lambda language: language.say(forms.get(language.locale.ordinal_form(place), other))
    )


def decimals(amount: float, places: int) -> Words:
    return figure(f"{amount:z,.{places}f}".replace("-", "−"))


def per_hundred(share: float, places: int = 1) -> Words:
    return decimals(share * 100, places)


def percent(share: float, places: int = 1) -> Words:
    return percentage(per_hundred(share, places))


def how_often(chance: float, noun: str | None = None) -> str:
    """In games. Another noun is for pages that are always in English."""
    if noun:
        return how_often(chance).replace("game", noun)
    if chance <= 0:
        return _("never")
    if chance > 1 - 1e-9:
        return _("every game")
    if chance < 1e-6:
        return _("less than one game in a million")
    if chance > 0.36:
        games = min(round(chance * 100), 99)
        return ngettext("about %(num)s game in 100", "about %(num)s games in 100", games)
    one_in = round(float(f"{1 / chance:.2g}"))
    spelt = _SMALL[one_in - 2] if one_in <= 10 else one_in
    number = Words(lambda language: language.say(spelt if language is ENGLISH else one_in))
    # Translators: How often something happens. It stands inside other sentences.
    return _("about one game in %(number)s", number=number)


def move_words(move: Move) -> Words:
    if isinstance(move, Keep):
        faces = ", ".join(map(str, move.faces))
        return _("Keep %(faces)s", faces=faces) if faces else _("Keep none")
    if isinstance(move, Declare):
        return _("Declare %(point)s", point=str(move.point))
    return pgettext("move", "Pass") if isinstance(move, Pass) else pgettext("move", "Throw")


def return_range(odds: Odds) -> Words:
    ends = published_return(odds), published_return(odds, odds.max_fee)
    least, most = map(per_hundred, sorted(ends))
    return percentage(most if least == most else f"{least}–{most}")


def payback(odds: Odds) -> str:
    """What odds cost the house, to follow their name."""
    # Rounded, so that a table that always pushes is not blamed for its last binary digit.
    share = round(published_return(odds), 12)
    if share <= MOST_USUAL_RETURN:
        only = "only " if share < LEAST_USUAL_RETURN else ""
        return f"pays back {only}{return_range(odds)} of fees"
    if odds.terms.added:
        return f"adds a prize of {counted(odds.terms.added, 'chip')} from the house"
    return f"pays back {return_range(odds)} of fees, so the house loses"


@lru_cache(maxsize=1024)
def return_at_fee(odds: Odds, fee: int | None) -> Words:
    """In whole chips. It fits one line of a phone, so that a new figure moves nothing below it."""
    if fee is None or not odds.min_fee <= fee <= odds.max_fee:
        return _("That is not a fee at this table.")
    if (outlook := best_outlook(odds, fee)) is None:
        share = percent(published_return(odds, fee))
        # Translators: What comes back when two people play. Keep it to one line of a phone.
        return _("At a fee of %(fee)s: %(percent)s for two.", fee=fee, percent=share)
    paid = outlook.at_fee(fee)[0]
    # Translators: Keep it to one line of a phone.
    return _("At a fee of %(fee)s: %(percent)s back.", fee=fee, percent=percent(paid / fee))


def telling_fee(odds: Odds) -> int:
    """The smallest fee at which every prize is whole chips, so that rounding hides no odds.
    Failing that, the largest, which rounding touches least."""
    step = lcm(*(rate.denominator for rate in odds.terms.rates))
    return min(odds.min_fee + -odds.min_fee % step, odds.max_fee)
