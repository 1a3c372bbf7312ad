"""Buy-ins, cash-outs and the bankroll."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role, limits
from bank.accounts.people import get_player
from bank.ledger import CASH, HOUSE, Draft, Entry, EntryKind, Leg, player_account
from bank.refusals import NoCashOut
from bank.store.settings import Chips, read_settings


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
