"""Undoing a mistake in a buy-in, a cash-out or the count of the box."""

from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.membership import can_hold_chips
from bank.cashier.chips import value_terms, value_terms_at
from bank.cashier.transfers import Method
from bank.ledger import Draft, Entry, EntryKind, Leg
from bank.ledger.journal import read_line
from bank.refusals import AlreadyReversed, NotReversible
from bank.store.settings import Chips, read_settings
from bank.store.text import require_reason

REVERSIBLE = (EntryKind.DEPOSIT, EntryKind.WITHDRAWAL, EntryKind.DIFFERENCE)


def reverse(session: Session, number: int, reason: str, actor: Person, now: datetime) -> Entry:
    actor.require(Role.BANKER)
    reason = require_reason(reason)
    books = ledger.lock(session, now)
    line = read_line(session, number)
    if line.entry.kind not in REVERSIBLE:
        raise NotReversible("Only a deposit, a withdrawal or a cash difference can be reversed.")
    if line.reversed_by:
        raise AlreadyReversed(f"Entry {number} was already reversed, by entry {line.reversed_by}.")
    if (player := line.entry.data["player"]) and not can_hold_chips(session, player):
        raise NotReversible("That account is no longer a player's, so it cannot hold chips.")
    if line.entry.data["method"] != Method.FREE:
        _require_same_worth(session, line.entry)
    legs = [Leg(account, -amount) for account, amount in line.entry.legs]
    data = {**line.entry.data, "reverses": number}
    return books.post(Draft(EntryKind.REVERSAL, legs, data, reason), actor.id)


def _require_same_worth(session: Session, paid: Entry) -> None:
    """Otherwise tonight's box would be expected to give back a sum that it never took."""
    then, settings = value_terms_at(session, paid.number), read_settings(session)
    # A value named later is what those chips were sold for. A difference is kept in money.
    is_only_named = not then and paid.kind is not EntryKind.DIFFERENCE
    if settings.chips is Chips.PLAY or not (then == value_terms(settings) or is_only_named):
        raise NotReversible(
            f"What a chip is worth has changed since entry {paid.number}, so it cannot be "
            "reversed. Put it right with a new deposit or withdrawal."
        )
