"""Money that buys no chips: donations, tickets, expenses and sums taken to the bank."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role
from bank.cashier.money import most_decimals
from bank.cashier.transfers import Method
from bank.ledger import Draft, Entry, EntryKind
from bank.refusals import BadAmount, BadInput
from bank.store.settings import Settings, read_settings
from bank.store.text import LONGEST_REASON, require_text
from bank.words import _

MOST_MONEY = 10**12


class Purpose(StrEnum):
    DONATION = "donation"
    TICKET = "ticket"
    EXPENSE = "expense"
    BANKED = "banked"

    @property
    def is_income(self) -> bool:
        return self in (Purpose.DONATION, Purpose.TICKET)


@dataclass(frozen=True)
class Payment:
    purpose: Purpose
    amount: Decimal
    method: Method = Method.CASH
    # What it was for. An expense needs one.
    note: str = ""


def book_money(session: Session, payment: Payment, actor: Person, now: datetime) -> Entry:
    purpose, amount = payment.purpose, payment.amount
    actor.require(*DESK if purpose.is_income else [Role.BANKER])
    books = ledger.lock(session, now)
    currency = require_currency(read_settings(session))
    if not (amount.is_finite() and 0 < amount < MOST_MONEY):
        raise BadAmount(_("Type an amount above 0 and below %(most)s.", most=MOST_MONEY), "amount")
    if amount != round(amount, decimals := most_decimals(currency)):
        raise BadAmount(_("Use at most %(places)s decimal places.", places=decimals), "amount")
    if purpose is Purpose.BANKED and payment.method is not Method.CASH:
        raise BadInput(_("Only cash can be taken to the bank."), "method")
    if payment.method is Method.FREE:
        raise BadInput(_("Say how it was paid."), "method")
    if purpose is Purpose.EXPENSE and not payment.note.strip():
        raise BadInput(_("Say what the expense was for."), "note")
    note = None
    if payment.note.strip():
        note = require_text(payment.note, field="note", longest=LONGEST_REASON)
    data = {"purpose": purpose.value, "amount": f"{amount.normalize():f}", "currency": currency}
    data["method"] = payment.method.value
    return books.post(Draft(EntryKind.MONEY, data=data, note=note), actor.id)


def require_currency(settings: Settings) -> str:
    if settings.box_currency is None:
        raise BadInput(
            _(
                "The cash box is counted in chips, so money cannot be booked yet. "
                "The banker must first say what a chip is worth, in Settings."
            )
        )
    return settings.box_currency


def money_gained(entry: Entry) -> Decimal:
    """By a `money` entry or its reversal. Negative where money went out."""
    amount = Decimal(entry.data["amount"])
    is_gain = Purpose(entry.data["purpose"]).is_income == (entry.kind is EntryKind.MONEY)
    return amount if is_gain else -amount
