"""What a charity bank has raised: all that was paid for chips, and donations and tickets."""

from collections import defaultdict
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bank.cashier.money import money
from bank.cashier.other_money import Purpose, money_gained
from bank.cashier.transfers import Method
from bank.games.tallies import tonight
from bank.ledger import CASH, HOUSE, Entry, EntryKind
from bank.ledger.journal import head, paid_by, with_leg
from bank.store.models import JournalEntry, JournalLeg, Night
from bank.store.settings import Chips, read_settings
from bank.words import _


class _Appeal(NamedTuple):
    """The entries between two others, in which chips were sold for charity at one price."""

    after: int
    through: int
    chip_value: Decimal
    # None where a chip has no value, so that the amount is in chips.
    currency: str | None


def amount_raised(session: Session, after: int, through: int) -> str | None:
    """In words, such as "€120.00". None if chips were not for charity at any time in between."""
    if not (appeals := _appeals(session, through)):
        return None
    amounts: defaultdict[str | None, Decimal] = defaultdict(Decimal)
    for appeal in appeals:
        paid = _chips_paid_for(session, appeal, after, through)
        if paid or appeal.through > after or appeal.through == through:
            amounts[appeal.currency] += paid * appeal.chip_value
    # Tickets may be booked before the banker says that the night is for charity.
    spans = [(_start_of_its_night(session, each.after), each.through) for each in appeals]
    for gift in _donations_and_tickets(session, after, through):
        if any(start < gift.data.get("reverses", gift.number) <= end for start, end in spans):
            amounts[gift.data["currency"]] += money_gained(gift)
    shown = [each for each in amounts.items() if each[1]] or list(amounts.items())[-1:]
    sums = [_in_words(amount, currency) for currency, amount in shown]
    return reduce(_both, sums) if sums else None


def _start_of_its_night(session: Session, entry: int) -> int:
    return session.scalar(select(func.max(Night.after_entry)).where(Night.after_entry < entry)) or 0


def _both(first: str, second: str) -> str:
    return _("%(first)s and %(second)s", first=first, second=second)


class Raised(NamedTuple):
    in_all: str | None
    tonight: str | None


def raised_so_far(session: Session) -> Raised | None:
    """None unless chips are for charity now."""
    if read_settings(session).chips is not Chips.CHARITY:
        return None
    last, began = head(session)[0], tonight(session).after_entry
    in_all = amount_raised(session, 0, last)
    return Raised(in_all, amount_raised(session, began, last) if began else in_all)


def _in_words(amount: Decimal, currency: str | None) -> str:
    written = money(amount, currency)
    return written if currency else _("%(amount)s chips' worth", amount=written)


def _appeals(session: Session, through: int) -> list[_Appeal]:
    said = select(JournalEntry.body, JournalEntry.hash).where(
        JournalEntry.kind == EntryKind.CHIPS, JournalEntry.number <= through
    )
    appeals: list[_Appeal] = []
    end = through
    for row in session.execute(said.order_by(JournalEntry.number.desc())).all():
        entry = Entry.parse(*row)
        if entry.data["chips"] == Chips.CHARITY:
            value, currency = Decimal(entry.data.get("chip_value", 1)), entry.data.get("currency")
            if currency is None and appeals and appeals[-1].after == end:
                # A value named later is what those chips were sold for.
                value, currency = appeals[-1].chip_value, appeals[-1].currency
            appeals.append(_Appeal(entry.number, end, value, currency))
        end = entry.number
    return appeals[::-1]


def _donations_and_tickets(session: Session, after: int, through: int) -> list[Entry]:
    """With their reversals."""
    rows = select(JournalEntry.body, JournalEntry.hash).where(
        JournalEntry.kind.in_((EntryKind.MONEY, EntryKind.REVERSAL)),
        JournalEntry.number > after,
        JournalEntry.number <= through,
    )
    entries = (Entry.parse(*row) for row in session.execute(rows))
    return [
        each
        for each in entries
        if "purpose" in each.data and Purpose(each.data["purpose"]).is_income
    ]


def _chips_paid_for(session: Session, appeal: _Appeal, after: int, through: int) -> int:
    """A reversal counts when it is booked, at the price of the buy-in that it undoes."""
    buy_in = func.coalesce(JournalEntry.reverses, JournalEntry.number)
    query = (
        select(func.sum(JournalLeg.amount))
        .select_from(JournalEntry)
        .join(JournalLeg, (JournalLeg.entry == JournalEntry.number) & (JournalLeg.account == CASH))
        .where(JournalEntry.kind.in_((EntryKind.DEPOSIT, EntryKind.REVERSAL)))
        .where(JournalEntry.number > max(after, appeal.after), JournalEntry.number <= through)
        .where(buy_in > appeal.after, buy_in <= appeal.through)
        .where(~paid_by(Method.FREE), ~with_leg(HOUSE))
    )
    return -int(session.scalar(query) or 0)
