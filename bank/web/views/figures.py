"""Numbers in words, for people who are no statisticians."""

from functools import lru_cache
from math import lcm

from bank.odds import Odds
from bank.odds.solver import best_outlook
from bank.odds.solver.pricing import LEAST_USUAL_RETURN, MOST_USUAL_RETURN
from bank.rules import Declare, Keep, Move
from bank.tables.publishing import published_return
from bank.words import figure

_SMALL = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def chips(amount: float) -> str:
    return f"{round(amount):,}".replace("-", "−")


def signed(amount: float) -> str:
    return f"+{chips(amount)}" if round(amount) > 0 else chips(amount)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{chips(number)} {noun if abs(number) == 1 else plural or noun + 's'}"


def ordinal(place: int) -> str:
    return chips(place) + ("th" if 10 < place % 100 < 14 else _ENDINGS.get(place % 10, "th"))


def decimals(amount: float, places: int) -> str:
    return figure(f"{amount:z,.{places}f}".replace("-", "−"))


def per_hundred(share: float, decimals: int = 1) -> str:
    return f"{share * 100:z,.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 1) -> str:
    return f"{per_hundred(share, decimals)}%"


def how_often(chance: float, noun: str = "game") -> str:
    if chance <= 0:
        return "never"
    if chance > 1 - 1e-9:
        return f"every {noun}"
    if chance < 1e-6:
        return f"less than one {noun} in a million"
    if chance > 0.36:
        return f"about {min(round(chance * 100), 99)} {noun}s in 100"
    one_in = round(float(f"{1 / chance:.2g}"))
    return f"about one {noun} in {_SMALL[one_in - 2] if one_in <= 10 else chips(one_in)}"


def move_words(move: Move) -> str:
    if isinstance(move, Keep):
        return f"Keep {', '.join(map(str, move.faces)) or 'none'}"
    return f"Declare {move.point}" if isinstance(move, Declare) else str(move).capitalize()


def return_range(odds: Odds) -> str:
    ends = published_return(odds), published_return(odds, odds.max_fee)
    least, most = map(per_hundred, sorted(ends))
    return f"{most}%" if least == most else f"{least}–{most}%"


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
def return_at_fee(odds: Odds, fee: int | None) -> str:
    """In whole chips. It fits one line of a phone, so that a new figure moves nothing below it."""
    if fee is None or not odds.min_fee <= fee <= odds.max_fee:
        return "That is not a fee at this table."
    if (outlook := best_outlook(odds, fee)) is None:
        return f"At a fee of {chips(fee)}: {percent(published_return(odds, fee))} for two."
    paid, _ = outlook.at_fee(fee)
    return f"At a fee of {chips(fee)}: {percent(paid / fee)} back."


def telling_fee(odds: Odds) -> int:
    """The smallest fee at which every prize is whole chips, so that rounding hides no odds.
    Failing that, the largest, which rounding touches least."""
    step = lcm(*(rate.denominator for rate in odds.terms.rates))
    return min(odds.min_fee + -odds.min_fee % step, odds.max_fee)
