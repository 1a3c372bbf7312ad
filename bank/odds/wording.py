"""The one way we write totals, odds and shares. Each reads back as the same value.

That is the English, which files, the API and hashes hold. A page says it in its own language.
"""

from fractions import Fraction

from bank.odds.limits import MAX_DECIMALS
from bank.words import ENGLISH, Words, _, ngettext, percentage, pgettext

NAMED_RETURNS = {"lose": Fraction(0), "push": Fraction(1), "evens": Fraction(2)}
_NAMES = {
    # Translators: The fee is lost.
    NAMED_RETURNS["lose"]: pgettext("odds", "lose"),
    # Translators: The fee comes back, with no prize.
    NAMED_RETURNS["push"]: pgettext("odds", "push"),
    # Translators: 1 to 1. The fee comes back, and as much again.
    NAMED_RETURNS["evens"]: pgettext("odds", "evens"),
}
_LONGEST_QUOTE = 40


def totals_wording(low: int, high: int | None) -> str:
    if high is None:
        return f"{low}+"
    return str(low) if low == high else f"{low}-{high}"


def returns_wording(returns: Fraction) -> Words:
    """Word what comes back for each chip of fee: 4 is "3 to 1"."""
    if returns in _NAMES:
        return _NAMES[returns]
    if returns < 1:
        back, fee = map(str, returns.as_integer_ratio())
        # Translators: Odds. "1 for 2" gives back 1 chip for every 2 paid.
        return _("%(back)s for %(fee)s", back=back, fee=fee)
    won, fee = map(str, (returns - 1).as_integer_ratio())
    # Translators: Odds. "3 to 1" wins 3 chips for every 1 paid, and the fee comes back too.
    return _("%(won)s to %(fee)s", won=won, fee=fee)


def chips_wording(chips: int) -> Words:
    """Files hold the English with no comma in it."""
    number = Words(lambda language: str(chips) if language is ENGLISH else language.say(chips))
    return ngettext("%(num)s chip", "%(num)s chips", chips, num=number)


def share_wording(share: Fraction) -> Words:
    whole, decimals = divmod(round(share * 100 * 10**MAX_DECIMALS), 10**MAX_DECIMALS)
    return percentage(f"{whole}.{decimals:0{MAX_DECIMALS}}".rstrip("0").rstrip("."))


def excerpt(text: str) -> str:
    """Someone's text, made short and printable enough to repeat in a refusal."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:_LONGEST_QUOTE])
    return shown + "..." if len(text) > _LONGEST_QUOTE else shown
