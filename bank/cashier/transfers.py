"""Buy-ins, cash-outs and the bankroll."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import delete
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role, limits
from bank.accounts.people import get_player
from bank.ledger import CASH, HOUSE, Draft, Entry, EntryKind, Leg, player_account
from bank.ledger.journal import Filter, read_page
from bank.refusals import NoCashOut
from bank.store.models import DeskRequest
from bank.store.settings import Chips, read_settings
from bank.words import _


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
        limits.require_buy_in_room(session, transfer.player_id, transfer.amount, books.now)
        _settle_request(session, transfer.player_id, is_buy_in=True)
    return books.post(draft, actor.id)


def withdraw(session: Session, transfer: Transfer, actor: Person, now: datetime) -> Entry:
    """What the house has reserved for running games is in escrow, so it cannot leave."""
    books = ledger.lock(session, now)
    draft = _draft(session, EntryKind.WITHDRAWAL, transfer, actor)
    if transfer.player_id is not None:
        _settle_request(session, transfer.player_id, is_buy_in=False)
    return books.post(draft, actor.id)


def latest_transfer(session: Session, player_id: int) -> Entry | None:
    theirs = Filter(player_account(player_id), kind=(EntryKind.DEPOSIT, EntryKind.WITHDRAWAL))
    lines = read_page(session, theirs, None, 1).lines
    return lines[0].entry if lines else None


def _settle_request(session: Session, player_id: int, *, is_buy_in: bool) -> None:
    """However a player is served, their place in the queue must not be served again."""
    theirs = (DeskRequest.account_id == player_id, DeskRequest.is_buy_in == is_buy_in)
    session.execute(delete(DeskRequest).where(*theirs))


def _draft(session: Session, kind: EntryKind, transfer: Transfer, actor: Person) -> Draft:
    """Call under the ledger's lock, behind which the kind of chips cannot change."""
    if transfer.player_id is None:
        actor.require(Role.BANKER)
    else:
        actor.require(*DESK)
        get_player(session, transfer.player_id)
        actor.require_other_than(transfer.player_id)
    ledger.require_amount(transfer.amount)
    is_play = read_settings(session).chips is Chips.PLAY
    method = Method.FREE if is_play else transfer.method or Method.CASH
    if method not in methods_for(session, kind, transfer.player_id):
        raise NoCashOut(_("Chips are never cashed out here. Choose No charge to take them back."))
    return transfer_draft(kind, transfer.player_id, transfer.amount, method)


def methods_for(session: Session, kind: EntryKind, player_id: int | None) -> list[Method]:
    chips = read_settings(session).chips
    is_cash_out = kind is EntryKind.WITHDRAWAL and player_id
    if chips is Chips.PLAY or (chips is Chips.CHARITY and is_cash_out):
        return [Method.FREE]
    return list(Method)


def transfer_draft(kind: EntryKind, player_id: int | None, amount: int, method: Method) -> Draft:
    account = HOUSE if player_id is None else player_account(player_id)
    gained = amount if kind is EntryKind.DEPOSIT else -amount
    legs = [Leg(account, gained), Leg(CASH, -gained)]
    return Draft(kind, legs, {"player": player_id, "method": method.value})
