"""Changing someone's role, and erasing their name."""

import re
from datetime import datetime

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts.names import search_key
from bank.accounts.people import get_account
from bank.accounts.person import Person
from bank.accounts.sign_in import forgive_attempts
from bank.ledger import Books, Draft, EntryKind, player_account
from bank.refusals import LastBanker, StillPlaying
from bank.store.models import Account, DeskRequest, Hold, IdempotencyKey, Login, Note, Role, Seat


def change_role(
    session: Session, account_id: int, role: Role, actor: Person, now: datetime
) -> None:
    """A player who joins the staff loses their PIN, and needs a one-time code for a password."""
    actor.require(Role.BANKER)
    books = ledger.lock(session, now)
    account = get_account(session, account_id)
    if account.role is role:
        return
    _require_free_to_go(books, account)
    if account.role is Role.PLAYER:
        _lock_out(session, account)
    account.role = role
    books.post(Draft(EntryKind.ROLE, data={"account": account_id, "role": role.value}), actor.id)


def erase(session: Session, account_id: int, actor: Person, now: datetime) -> None:
    """The chain names people by number and holds only hashes of reasons, so it still verifies."""
    actor.require(Role.BANKER)
    books = ledger.lock(session, now)
    account = get_account(session, account_id)
    _require_free_to_go(books, account)
    _lock_out(session, account)
    forgive_attempts(session, account.name_key)
    mention = re.compile(rf"(?<!\w){re.escape(account.search_key)}(?!\w)")
    for note in session.scalars(select(Note)).all():
        if mention.search(search_key(note.text)):
            session.delete(note)
    session.execute(delete(IdempotencyKey).where(IdempotencyKey.account_id == account_id))
    # Real keys are in lower case, so no name can ever collide with this one.
    account.name, account.name_key = f"Former member {account_id}", f"ERASED {account_id}"
    account.search_key, account.role, account.is_erased = "", Role.PLAYER, True
    books.post(Draft(EntryKind.ERASURE, data={"account": account_id}), actor.id)


def _require_free_to_go(books: Books, account: Account) -> None:
    session = books.session
    bankers = select(func.count()).where(Account.role == Role.BANKER, Account.id != account.id)
    # One who has not yet chosen a password could not take over.
    if account.role is Role.BANKER and not session.scalar(
        bankers.where(Account.password_hash.is_not(None))
    ):
        raise LastBanker(
            f"{account.name} is the last banker who can sign in. Appoint another first."
        )
    if chips := books.balance(player_account(account.id)):
        raise StillPlaying(f"{account.name} still holds {chips:,} chips. Cash them out first.")
    unpaid = Seat.payout.is_(None) | (Seat.hold == Hold.WAITING)
    if session.scalar(select(Seat.game_id).where(Seat.account_id == account.id, unpaid).limit(1)):
        raise StillPlaying(f"{account.name} is in a game that has not been paid.")


def _lock_out(session: Session, account: Account) -> None:
    account.password_hash = account.code_hash = None
    session.execute(delete(Login).where(Login.account_id == account.id))
    session.execute(delete(DeskRequest).where(DeskRequest.account_id == account.id))
