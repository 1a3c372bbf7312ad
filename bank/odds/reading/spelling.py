"""Totals, odds and shares as people type them. What could mean two things is refused."""

import re
from fractions import Fraction

from bank.odds.limits import (
    MAX_DECIMALS,
    MAX_DIGITS,
    MAX_PRIZE,
    MAX_RETURNS,
    MAX_SPELLING_LENGTH,
    MAX_TOTAL,
)
from bank.odds.wording import NAMED_RETURNS, excerpt
from bank.refusals import BadOdds

_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | {"\u00d7": "x"}
    # The full-width forms that East Asian keyboards type.
    | {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~"))}
)

_NUMBER = r"([0-9]+(?:[.,][0-9]+)*|\.[0-9]+)"
# The Spanish, French and German words are those that a wall sheet prints.
_TO = re.compile(rf"{_NUMBER} ?(?:to|-to-|[:/-]|a|contre|zu) ?{_NUMBER}")
_FOR = re.compile(rf"{_NUMBER} ?(?:for|-for-|por cada|pour|für) ?{_NUMBER}")
_TIMES = re.compile(rf"{_NUMBER} ?x|x ?{_NUMBER}")
_CHIPS = re.compile(r"([0-9]+|[0-9]{1,3}(?:[, ][0-9]{3})+) ?(?:chip|ficha|jeton)s?")
_PERCENT = re.compile(rf"{_NUMBER} ?(?:%|per ?cent)")
NO_PRIZE = ("loss", "loses", "nothing", "no win", "no prize")
_SYNONYMS = (
    dict.fromkeys(("even", "even money"), "evens")
    | dict.fromkeys((*NO_PRIZE, "pierdes", "perdu", "verloren"), "lose")
    | dict.fromkeys(("recuperas la apuesta", "mise rendue", "einsatz zurück"), "push")
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{2}0")
# Three zeros are left alone, since they may be thousands.
_FORMATTED_WHOLE = re.compile(r"([0-9]+)[.,]00?")
_SCIENTIFIC = re.compile(r"[0-9](?:\.[0-9]+)?e\+0?[0-2]")

_RANGE = re.compile(r"([0-9]+)(?: ?(?:-|to) ?([0-9]+))?")
_EITHER = re.compile(r"([0-9]+) or ([0-9]+)")
_OR_MORE = re.compile(
    r"([0-9]+) ?(?:\+|(?:or|and|&) (?:more|up|over|above|higher))|(?:at least|>=|≥) ?([0-9]+)"
)
_OR_LESS = re.compile(
    r"([0-9]+) ?(?:or|and|&) (?:less|fewer|under|below|lower)|(?:up to|at most|<=|≤) ?([0-9]+)"
)
_OVER = re.compile(r"(?:over|above|more than|>) ?([0-9]+)")
_UNDER = re.compile(r"(?:under|below|less than|<) ?([0-9]+)")
_ALL_OTHERS = re.compile(r"(?:all |any )?others?(?: totals?)?|(?:any|every)thing else|otherwise")

# A spreadsheet shows 3:1 as 3:01 or 03:01:00, and 3-1 as 3-Jan, 03/01 or a whole date.
_TIME = re.compile(r"(?:\d+:\d\d:\d\d(?:\.\d+)?|\d+:0\d|0\d:\d\d)(?: ?[ap]m)?|\d+:\d\d ?[ap]m")
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d+[-/. ]*{_MONTH}(?:[-/. ]*\d+)?|{_MONTH}[-/. ]*\d+(?:,? \d+)?"
    r"|\d{1,4}([-/.])\d\d?\1\d{2,4}(?:[ t][\d:]+)?"
)
_PADDED_DATE = re.compile(r"0\d[-/]\d\d?|\d\d?[-/]0\d")


def plain(text: str) -> str:
    """Undo what word processors and shift keys do: odd dashes, odd spaces and capitals."""
    return " ".join(text.translate(_LOOKALIKES).lower().split())


def whole(cell: str) -> str:
    """A spreadsheet may show the total 75 as 75.00 or 7.50E+01."""
    typed = plain(cell)
    if _SCIENTIFIC.fullmatch(typed) and _shows_every_digit(typed):
        return str(Fraction(typed))
    return match[1] if (match := _FORMATTED_WHOLE.fullmatch(typed)) else typed


def _shows_every_digit(scientific: str) -> bool:
    """1.1E+02 may be 105, rounded."""
    digits, power = scientific.split("e")
    return len(digits.partition(".")[2]) >= int(power) and Fraction(scientific).denominator == 1


def is_all_others(totals: str) -> bool:
    return bool(_ALL_OTHERS.fullmatch(plain(totals)))


def parse_totals(text: str) -> tuple[int, int | None]:
    """The lowest and highest total of a band. An open-ended band has no highest."""
    typed = _tidy(text, "totals")
    high: int | None
    if match := _RANGE.fullmatch(typed):
        low, high = int(match[1]), int(match[2] or match[1])
        if low > high:
            raise BadOdds(f"'{typed}' runs backwards. Put the lower total first: '{high}-{low}'.")
    elif match := _OR_MORE.fullmatch(typed):
        low, high = int(match[1] or match[2]), None
    elif match := _OR_LESS.fullmatch(typed):
        low, high = 0, int(match[1] or match[2])
    elif match := _OVER.fullmatch(typed):
        low, high = int(match[1]) + 1, None
    elif match := _EITHER.fullmatch(typed):
        low, high = sorted(map(int, match.groups()))
        if high - low > 1:
            raise BadOdds(f"{low} and {high} are not neighbours. Give each a band of its own.")
    elif match := _UNDER.fullmatch(typed):
        low, high = 0, int(match[1]) - 1
        if high < 0:
            raise BadOdds("No total is under 0.")
    else:
        raise BadOdds(
            f"'{excerpt(text)}' is not a total or a range of totals. "
            "Write it like '80', '80-89', '110+' or 'under 30'."
        )
    if max(low, high or 0) > MAX_TOTAL:
        raise BadOdds(f"'{excerpt(text)}' is too high. A total may be at most {MAX_TOTAL:,}.")
    return low, high


def parse_prize(text: str) -> tuple[Fraction, int]:
    """What a band pays: for each chip of fee, or else in chips whatever the fee."""
    typed = _tidy(text, "odds")
    if not (match := _CHIPS.fullmatch(typed)):
        if "chip" not in typed:
            return parse_returns(text), 0
        raise BadOdds(f"'{excerpt(text)}' is not a whole number of chips, like '500 chips'.")
    if (chips := int(re.sub("[, ]", "", match[1]))) > MAX_PRIZE:
        raise BadOdds(f"'{typed}' pays too much. The limit is {MAX_PRIZE:,} chips.")
    return Fraction(0), chips


def parse_returns(text: str) -> Fraction:
    """What comes back for each chip of fee, the fee included: "3 to 1" is 4."""
    typed = _tidy(text, "odds")
    if _PADDED_DATE.fullmatch(typed):
        raise _converted(typed, "odds", "date")
    if (named := NAMED_RETURNS.get(_SYNONYMS.get(typed, typed))) is not None:
        return named
    if match := _TO.fullmatch(typed):
        returns = _ratio(match[1], match[2]) + 1
    elif match := _FOR.fullmatch(typed):
        returns = _ratio(match[1], match[2])
    elif match := _TIMES.fullmatch(typed):
        returns = _ratio(match[1] or match[2], "1")
    elif re.fullmatch(_NUMBER, typed):
        raise BadOdds(
            f"{typed} could be '{typed} to 1' or '{typed} for 1'. Write the one you mean: "
            "'to' gives the fee back as well, and 'for' does not."
        )
    else:
        raise BadOdds(
            f"'{excerpt(text)}' cannot be read as odds. "
            "Write them like '3 to 1', '3 for 1', 'evens', 'push' or 'lose'."
        )
    if returns > MAX_RETURNS:
        raise BadOdds(f"'{typed}' pays too much. The limit is {MAX_RETURNS} for 1.")
    if max(returns.numerator, returns.denominator) >= 10**MAX_DIGITS:
        raise BadOdds(f"'{typed}' has too many digits. Use rounder numbers.")
    return returns


def parse_share(text: str) -> Fraction:
    """A percentage as a fraction of the whole: "25%" is 1/4."""
    match = _PERCENT.fullmatch(plain(text)) if len(text) <= MAX_SPELLING_LENGTH else None
    if match is None:
        raise BadOdds(f"'{excerpt(text)}' is not a percentage. Write it with its sign, like '25%'.")
    share = _number(match[1]) / 100
    if share > MAX_RETURNS:
        raise BadOdds(f"'{excerpt(text)}' is too much. The limit is {MAX_RETURNS * 100}%.")
    return share


def _tidy(text: str, what: str) -> str:
    if len(text.strip()) > MAX_SPELLING_LENGTH:
        raise BadOdds(
            f"'{excerpt(text)}' is too long: {what} take at most {MAX_SPELLING_LENGTH} characters."
        )
    typed = plain(text)
    if not typed:
        raise BadOdds(f"The {what} are missing.")
    if _TIME.fullmatch(typed):
        raise _converted(text, what, "time")
    if _DATE.fullmatch(typed):
        raise _converted(text, what, "date")
    return typed


def _converted(text: str, what: str, into: str) -> BadOdds:
    example = "3 to 1" if what == "odds" else "10 to 20"
    return BadOdds(
        f"It looks as if a spreadsheet turned the {what} into a {into} ('{excerpt(text)}'). "
        f"Write them with a word, like '{example}', which it will leave alone."
    )


def _ratio(paid: str, staked: str) -> Fraction:
    # No stored document has these: odds are published in whole numbers.
    for digits in filter(_THOUSANDS.fullmatch, (paid, staked)):
        either = f"{digits.replace('.', '')} or {digits.rstrip('0').rstrip('.')}"
        raise BadOdds(f"The point in {digits} could mark thousands or decimals. Write {either}.")
    stake = _number(staked)
    if stake == 0:
        raise BadOdds("The second number of the odds cannot be 0.")
    return _number(paid) / stake


def _number(digits: str) -> Fraction:
    whole, *decimals = re.split("[.,]", digits)
    if len(decimals) > 1:
        raise BadOdds(f"Write {digits} without separators between the thousands.")
    if re.search(r",[0-9]{3}$", digits):
        raise BadOdds(
            f"The comma in {digits} could mark thousands or decimals. "
            f"Write {whole}{decimals[0]} or {whole}.{decimals[0]}."
        )
    if decimals and len(decimals[0]) > MAX_DECIMALS:
        raise BadOdds(f"{digits} has more than {MAX_DECIMALS} decimals.")
    return Fraction(digits.replace(",", "."))
