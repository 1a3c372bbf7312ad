"""The one way we write totals, odds and shares. Each reads back as the same value."""

from fractions import Fraction

from bank.odds.limits import MAX_DECIMALS

NAMED_RETURNS = {"lose": Fraction(0), "push": Fraction(1), "evens": Fraction(2)}
_NAMES = {returns: name for name, returns in NAMED_RETURNS.items()}
_LONGEST_QUOTE = 40


def totals_wording(low: int, high: int | None) -> str:
    if high is None:
        return f"{low}+"
    return str(low) if low == high else f"{low}-{high}"


def returns_wording(returns: Fraction) -> str:
    """Word what comes back for each chip of fee: 4 is "3 to 1"."""
    if returns in _NAMES:
        return _NAMES[returns]
    if returns < 1:
        return f"{returns.numerator} for {returns.denominator}"
    winnings = returns - 1
    return f"{winnings.numerator} to {winnings.denominator}"


def chips_wording(chips: int) -> str:
    return "1 chip" if chips == 1 else f"{chips} chips"


def share_wording(share: Fraction) -> str:
    whole, decimals = divmod(round(share * 100 * 10**MAX_DECIMALS), 10**MAX_DECIMALS)
    return f"{whole}.{decimals:0{MAX_DECIMALS}}".rstrip("0").rstrip(".") + "%"


def excerpt(text: str) -> str:
    """Someone's text, made short and printable enough to repeat in a refusal."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:_LONGEST_QUOTE])
    return shown + "..." if len(text) > _LONGEST_QUOTE else shown
