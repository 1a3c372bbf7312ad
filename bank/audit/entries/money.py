"""Entries about money: what a chip is worth, and the cash box when a night closes."""

import re
from decimal import Decimal

from bank.audit.books_so_far import BooksSoFar, Data, Legs, Malformed, Transferred, whole
from bank.ledger import CASH, HOUSE, MOST_CHIPS

_DECIMAL = re.compile(r"-?[0-9]{1,28}(\.[0-9]{1,28})?")


def decimal(data: Data, key: str) -> Decimal:
    text = data.get(key)
    if type(text) is not str or not _DECIMAL.fullmatch(text):
        raise Malformed(f"its {key}", "an amount as decimal text", text)
    return Decimal(text)


def _value(data: Data) -> Decimal | None:
    return decimal(data, "chip_value") if "chip_value" in data else None


def chips(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    if data["chips"] not in ("play", "sold", "charity"):
        books.findings.add("what chips are", "play, sold or charity", data["chips"])
    box = books.box
    box.chips, box.chip_value, box.currency = data["chips"], _value(data), data.get("currency")
    return {}


def difference(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    """It is 0 when the box is out by less than half a chip."""
    books.findings.compare("whose chips it moves", None, data.get("player"))
    books.findings.compare("its method", "cash", data["method"])
    if abs(amount := legs.get(HOUSE, 0)) > MOST_CHIPS:
        raise Malformed("the difference", f"{MOST_CHIPS:,} chips at most", amount)
    over = decimal(data, "over")
    books.reversibles.add(books.number, Transferred(HOUSE, "cash", over), amount)
    books.box.over += over
    due = round(over / (books.box.chip_value or 1))
    return {HOUSE: due, CASH: -due}


def night(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    number, box, compare = whole(data, "night"), books.box, books.findings.compare
    compare("the night that it closes", books.nights_closed + 1, number)
    books.nights_closed = number
    gained, over = box.chips_bought * (box.chip_value or 1) + box.found, box.over
    box.chips_bought, box.found, box.over = 0, Decimal(0), Decimal(0)
    if "counted" not in data:
        if over or box.chips in ("sold", "charity"):
            books.findings.add("a count of the cash box", "one", None)
        return {}
    expected, counted = decimal(data, "expected"), decimal(data, "counted")
    last, box.counts[box.currency] = box.counts.get(box.currency), counted
    compare("the value of a chip", box.chip_value, _value(data))
    compare("the currency", box.currency, data.get("currency"))
    stated = decimal(data, "last_counted") if "last_counted" in data else None
    compare("the last count of the box", last, stated)
    if last not in (None, decimal(data, "opening_float")) and not books.has_note:
        books.findings.add("a reason for a float that is not the last count", "one", None)
    compare("what the box should hold", decimal(data, "opening_float") + gained, expected)
    compare("the difference booked for the box", counted - expected, over)
    return {}
