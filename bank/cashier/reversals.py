"""Undoing a mistake in a buy-in, a cash-out, other money or the count of the box."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role, limits
from bank.accounts.membership import can_hold_chips
from bank.accounts.merged_accounts import heir_of
from bank.accounts.shortfalls import require_chips_back
from bank.cashier.settings import first_value_terms_after, value_terms, value_terms_at
from bank.cashier.transfers import Method, methods_for, transfer_draft
from bank.ledger import CASH, Draft, Entry, EntryKind, Leg, player_account
from bank.ledger.journal import Line, head, read_line
from bank.ledger.kinds import Trait
from bank.refusals import AlreadyReversed, BadAmount, BadInput, NotReversible
from bank.store.settings import Chips, read_settings
from bank.store.text import require_reason


def reverse(session: Session, number: int, reason: str, actor: Person, now: datetime) -> Entry:
    actor.require(Role.BANKER)
    reason = require_reason(reason)
    books = ledger.lock(session, now)
    line = line_to_mend(session, number)
    require_reversible(session, line)
    require_chips_back(session, undoing(line.entry).legs)
    return books.post(undoing(line.entry, reason), actor.id)


def correct_amount(
    session: Session,
    number: int,
    amount: int,
    reason: str,
    actor: Person,
    now: datetime,
    method: Method | None = None,
) -> Entry:
    """Reverses a transfer and books it afresh, so that only the difference must be at hand.

    It keeps its way of paying, unless `method` gives another."""
    actor.require(Role.BANKER)
    ledger.require_amount(amount)
    reason = require_reason(reason)
    books = ledger.lock(session, now)
    line = line_to_mend(session, number)
    require_correctable(session, line)
    wrong, player = line.entry, line.entry.data["player"]
    more = amount - abs(wrong.amount(CASH))
    method = method or Method(wrong.data["method"])
    if method != wrong.data["method"]:
        if method not in methods_for(session, wrong.kind, player):
            raise BadInput("No money changes hands for these chips.", "method")
        require_same_worth(session, wrong)
    elif not more:
        raise BadAmount(f"Entry {number} already says {amount:,}.", "amount")
    is_deposit = wrong.kind is EntryKind.DEPOSIT
    if is_deposit and player and more > 0:
        limits.require_buy_in_room(session, player, more, books.now)
    right = transfer_draft(wrong.kind, player, amount, method)
    right = replace(right, data={**right.data, "corrects": number})
    require_chips_back(session, [Leg(name, n - wrong.amount(name)) for name, n in right.legs])
    # Whichever adds chips goes first, so that the account is never overdrawn in between.
    if is_deposit:
        entry = books.post(right, actor.id)
        books.post(undoing(wrong, reason), actor.id)
        return entry
    books.post(undoing(wrong, reason), actor.id)
    return books.post(right, actor.id)


def replacement_for(session: Session, reversal: Entry) -> Entry | None:
    """The transfer that was booked with a reversal, if the two are a correction."""
    number = reversal.number + (-1 if reversal.amount(CASH) > 0 else 1)
    if number > head(session)[0]:
        return None
    entry = read_line(session, number).entry
    is_it = entry.kind.is_transfer and entry.data.get("corrects") == reversal.data["reverses"]
    return entry if is_it else None


def served_by(session: Session, transfer: Entry) -> int | None:
    """Who handled the money, however often the banker has corrected the entry since."""
    while "corrects" in transfer.data:
        transfer = read_line(session, transfer.data["corrects"]).entry
    return transfer.actor


def line_to_mend(session: Session, number: int) -> Line:
    """As if it had been booked to whichever account now has that player's chips."""
    line = read_line(session, number)
    if not (line.entry.kind.is_transfer and (player := line.entry.data["player"])):
        return line
    heir = heir_of(session, player)
    legs = tuple(
        Leg(CASH if name == CASH else player_account(heir), n) for name, n in line.entry.legs
    )
    data = {**line.entry.data, "player": heir}
    return replace(line, entry=replace(line.entry, legs=legs, data=data))


def undoing(entry: Entry, reason: str | None = None) -> Draft:
    legs = [Leg(account, -amount) for account, amount in entry.legs]
    return Draft(EntryKind.REVERSAL, legs, {**entry.data, "reverses": entry.number}, reason)


def require_correctable(session: Session, line: Line) -> None:
    if not line.entry.kind.is_transfer:
        raise NotReversible("Only a deposit or a withdrawal can be corrected.")
    require_reversible(session, line)


def require_reversible(session: Session, line: Line) -> None:
    entry = line.entry
    if Trait.REVERSIBLE not in entry.kind.traits:
        raise NotReversible(
            "Only chips or money in and out, or a cash difference, can be reversed."
        )
    if line.reversed_by:
        raise AlreadyReversed(
            f"Entry {entry.number} was already reversed, by entry {line.reversed_by}."
        )
    if (player := entry.data.get("player")) and not can_hold_chips(session, player):
        raise NotReversible("That account is no longer a player's, so it cannot hold chips.")
    if "currency" in entry.data:
        _require_same_currency(session, entry)
    elif entry.data["method"] != Method.FREE:
        require_same_worth(session, entry)


def _require_same_currency(session: Session, entry: Entry) -> None:
    """A box is counted in one currency. What was paid by debit or credit never reached it."""
    then = entry.data["currency"]
    if entry.data["method"] == Method.CASH and then != read_settings(session).box_currency:
        raise NotReversible(
            f"Entry {entry.number} was cash in {then}, and the cash box is no longer counted in "
            f"{then}. It can be reversed only while it is."
        )


def require_same_worth(session: Session, paid: Entry) -> None:
    """Otherwise tonight's box would be expected to give back a sum that it never took."""
    then, settings = value_terms_at(session, paid.number), read_settings(session)
    # A value named later is what those chips were sold for. A difference is kept in money.
    if not then and paid.kind.is_transfer:
        then = first_value_terms_after(session, paid.number)
    if settings.chips is Chips.PLAY or then != value_terms(settings):
        raise NotReversible(
            f"What a chip is worth has changed since entry {paid.number}, so it cannot be "
            "reversed. Put it right with a new deposit or withdrawal."
        )
