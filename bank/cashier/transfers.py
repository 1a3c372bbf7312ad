"""Buy-ins, cash-outs and the bankroll, and undoing a mistake in them."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role, limits
from bank.accounts.membership import can_hold_chips
from bank.accounts.people import get_player
from bank.cashier.chips import value_terms, value_terms_at
from bank.ledger import CASH, HOUSE, Draft, Entry, EntryKind, Leg, player_account
from bank.ledger.journal import read_line
from bank.refusals import AlreadyReversed, NoCashOut, NotReversible
from bank.store.settings import Chips, read_settings
from bank.store.text import require_reason

REVERSIBLE = (EntryKind.DEPOSIT, EntryKind.WITHDRAWAL, EntryKind.DIFFERENCE)


class Method(StrEnum):
    CASH = "cash"
    CARD = "card"
    FREE = "free"


@dataclass(frozen=True)
class Transfer:
    # None for the house's bankroll.
    player_id: int | None
    amount: int
    # Cash unless told otherwise. Play chips are always free.
    method: Method | None = None


def deposit(session: Session, transfer: Transfer, actor: Person, now: datetime) -> Entry:
    books = ledger.lock(session, now)
    draft = _draft(session, EntryKind.DEPOSIT, transfer, actor)
    if transfer.player_id is not None:
        limits.require_buy_in_room(books, transfer.player_id, transfer.amount)
    return books.post(draft, actor.id)


def withdraw(session: Session, transfer: Transfer, actor: Person, now: datetime) -> Entry:
    """What the house has reserved for running games is in escrow, so it cannot leave."""
    books = ledger.lock(session, now)
    return books.post(_draft(session, EntryKind.WITHDRAWAL, transfer, actor), actor.id)


def _draft(session: Session, kind: EntryKind, transfer: Transfer, actor: Person) -> Draft:
    """Call under the ledger's lock, behind which the kind of chips cannot change."""
    if transfer.player_id is None:
        actor.require(Role.BANKER)
    else:
        actor.require(*DESK)
        get_player(session, transfer.player_id)
    ledger.require_amount(transfer.amount)
    chips = read_settings(session).chips
    method = Method.FREE if chips is Chips.PLAY else transfer.method or Method.CASH
    is_cash_out = kind is EntryKind.WITHDRAWAL and transfer.player_id and method is not Method.FREE
    if is_cash_out and chips is Chips.CHARITY:
        raise NoCashOut("Chips are never cashed out here. They can be given back.")
    return transfer_draft(kind, transfer.player_id, transfer.amount, method)


def transfer_draft(kind: EntryKind, player_id: int | None, amount: int, method: Method) -> Draft:
    account = HOUSE if player_id is None else player_account(player_id)
    gained = amount if kind is EntryKind.DEPOSIT else -amount
    legs = [Leg(account, gained), Leg(CASH, -gained)]
    return Draft(kind, legs, {"player": player_id, "method": method.value})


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
