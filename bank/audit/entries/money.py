"""Entries about money: chips in and out, what one is worth, other money, and the cash box."""

import re
from decimal import Decimal

from bank.audit.books_so_far import (
    BooksSoFar,
    Data,
    Legs,
    Malformed,
    OtherMoney,
    Reversal,
    Transferred,
    is_text,
    whole,
)
from bank.ledger.entries import MOST_CHIPS
from bank.ledger.names import CASH, HOUSE, player_account

_DECIMAL = re.compile(r"-?[0-9]{1,28}(\.[0-9]{1,28})?")
# Which way each moves the cash box.
_PURPOSES = {"donation": 1, "ticket": 1, "expense": -1, "banked": -1}


def decimal(data: Data, key: str) -> Decimal:
    text = data.get(key)
    if type(text) is not str or not _DECIMAL.fullmatch(text):
        raise Malformed(f"its {key}", "an amount as decimal text", text)
    return Decimal(text)


def _value(data: Data) -> Decimal | None:
    return decimal(data, "chip_value") if "chip_value" in data else None


def deposit(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    return _transfer(books, data, legs, +1)


def withdrawal(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    return _transfer(books, data, legs, -1)


def _transfer(books: BooksSoFar, data: Data, legs: Legs, sign: int) -> Legs:
    account = _account_of(data)
    amount = legs.get(account, 0) * sign
    if not 1 <= amount <= MOST_CHIPS:
        raise Malformed(f"the amount for {account}", f"1 to {MOST_CHIPS:,} chips", amount)
    if (method := data["method"]) not in ("cash", "card", "free"):
        raise Malformed("its method", "cash, card or free", method)
    if books.actor in books.on_duty and books.actor == data.get("player"):
        books.findings.add(f"who served player {books.actor}", "someone else", "that player")
    if "corrects" in data:
        # Whichever of the two entries adds chips comes first.
        due = Reversal(books.number + sign, whole(data, "corrects"), account, sign > 0)
        if due.of_a_deposit:
            books.reversal_due = due
        else:
            check_reversed(books, due)
    books.reversibles.add(books.number, Transferred(account, method), amount * sign)
    if method == "cash":
        books.box.chips_bought += amount * sign
    return {account: amount * sign, CASH: -amount * sign}


def check_reversed(books: BooksSoFar, due: Reversal) -> None:
    """Otherwise a transfer could be put down to any cashier, by claiming to correct theirs."""
    if books.last_reversal != due:
        wanted = f"entry {due.number}, of the same kind of transfer for the same account"
        books.findings.add(f"the reversal of corrected entry {due.reverses}", wanted, None)


def _account_of(data: Data) -> str:
    return HOUSE if data.get("player") is None else player_account(whole(data, "player"))


def other_money(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    paid = books.other_money[books.number] = _read_other_money(data)
    if books.box.currency is not None:
        books.findings.compare("its currency", books.box.currency, paid.currency)
    _count_other_money(books, paid, _PURPOSES[paid.purpose])
    return {}


def _read_other_money(data: Data) -> OtherMoney:
    purpose, method, amount = data["purpose"], data["method"], decimal(data, "amount")
    if purpose not in _PURPOSES:
        raise Malformed("its purpose", "donation, ticket, expense or banked", purpose)
    if amount <= 0:
        raise Malformed("its amount", "more than 0", data["amount"])
    if method not in (methods := ["cash"] if purpose == "banked" else ["cash", "card"]):
        raise Malformed("its method", " or ".join(methods), method)
    return OtherMoney(purpose, amount, _currency(data), method)


def _currency(data: Data) -> str:
    if not is_text(data.get("currency")):
        raise Malformed("its currency", "text", data.get("currency"))
    return str(data["currency"])


def _count_other_money(books: BooksSoFar, paid: OtherMoney, sign: int) -> None:
    if sign < 0 and books.actor not in books.bankers:
        books.findings.add("who booked money out", "a banker", f"account {books.actor}")
    if paid.method == "cash":
        books.box.other_cash[paid.currency] += sign * paid.amount


def reversal(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    number = whole(data, "reverses")
    if paid := books.other_money.pop(number, None):
        for key, due, found in zip(paid._fields, paid, _read_other_money(data), strict=True):
            books.findings.compare(f"the {key} that it undoes", due, found)
        _count_other_money(books, paid, -_PURPOSES[paid.purpose])
        return {}
    undone = books.reversibles.take(number)
    if undone is None:
        raise Malformed("what it reverses", "a transfer not yet reversed", f"entry {number}")
    (account, method, over), amount = undone
    books.findings.compare("its purpose", None, data.get("purpose"))
    account = books.heir(account)
    books.findings.compare("whose chips it moves", account, _account_of(data))
    books.findings.compare("its method", method, data["method"])
    if over is not None:
        books.findings.compare("the difference it undoes", over, decimal(data, "over"))
        books.box.found -= over
    else:
        books.last_reversal = Reversal(books.number, number, account, amount > 0)
        if method == "cash":
            books.box.chips_bought -= amount
    return {account: -amount, CASH: amount}


def chips(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    if data["chips"] not in ("play", "sold", "charity"):
        books.findings.add("what chips are", "play, sold or charity", data["chips"])
    if data.get("currency") is not None and not is_text(data["currency"]):
        raise Malformed("its currency", "text", data["currency"])
    box = books.box
    box.chips, box.chip_value, box.currency = data["chips"], _value(data), data.get("currency")
    return {}


def difference(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    """It is 0 when the box is out by less than half a chip, and with play chips."""
    books.findings.compare("whose chips it moves", None, data.get("player"))
    books.findings.compare("its method", "cash", data["method"])
    if abs(amount := legs.get(HOUSE, 0)) > MOST_CHIPS:
        raise Malformed("the difference", f"{MOST_CHIPS:,} chips at most", amount)
    over = decimal(data, "over")
    books.reversibles.add(books.number, Transferred(HOUSE, "cash", over), amount)
    books.box.over += over
    due = 0 if books.box.chips == "play" else round(over / (books.box.chip_value or 1))
    return {HOUSE: due, CASH: -due}


def night(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    number, box, compare = whole(data, "night"), books.box, books.findings.compare
    compare("the night that it closes", books.nights_closed + 1, number)
    books.nights_closed = number
    gained, over = box.chips_bought * (box.chip_value or 1) + box.found, box.over
    box.chips_bought, box.found, box.over = 0, Decimal(0), Decimal(0)
    other_cash = {currency: cash for currency, cash in box.other_cash.items() if cash}
    box.other_cash.clear()
    if "counted" not in data:
        if over or other_cash or box.chips in ("sold", "charity"):
            books.findings.add("a count of the cash box", "one", None)
        return {}
    expected, counted = decimal(data, "expected"), decimal(data, "counted")
    # Play chips name no currency, so the count does.
    currency = _currency(data) if box.chips == "play" else box.currency
    last, box.counts[currency] = box.counts.get(currency), counted
    gained += other_cash.pop(currency or "", 0)
    if other_cash:
        books.findings.add("the currency of the night's cash", currency, min(other_cash))
    compare("the value of a chip", box.chip_value, _value(data))
    compare("the currency", currency, data.get("currency"))
    stated = decimal(data, "last_counted") if "last_counted" in data else None
    compare("the last count of the box", last, stated)
    if last not in (None, decimal(data, "opening_float")) and not books.has_note:
        books.findings.add("a reason for a float that is not the last count", "one", None)
    compare("what the box should hold", decimal(data, "opening_float") + gained, expected)
    compare("the difference booked for the box", counted - expected, over)
    return {}
