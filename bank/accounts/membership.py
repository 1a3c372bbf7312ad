"""Changing someone's role or name, and erasing it."""

import json
import re
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Select, delete, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts.codes import TYPED, drop_codes
from bank.accounts.merged_accounts import every_id_of, former_names, old_accounts, remember_name
from bank.accounts.names import look_key, name_key, require_visible, search_key, tidy_name
from bank.accounts.people import get_account
from bank.accounts.person import Person
from bank.accounts.sign_in import forgive_attempts
from bank.ledger import Books, Draft, EntryKind, player_account
from bank.refusals import BadName, LastBanker, NameTaken, OnDuty, StillPlaying
from bank.store.models import (
    Account,
    DeskRequest,
    FormerName,
    Hold,
    IdempotencyKey,
    JournalEntry,
    Login,
    Note,
    Purpose,
    Role,
    Seat,
)


def change_role(
    session: Session, account_id: int, role: Role, actor: Person, now: datetime
) -> None:
    """A player who joins the staff loses their PIN, and needs a one-time code for a password."""
    books = lock_as_banker(session, actor, now)
    # Held, so that a PIN chosen at this moment does not become a staff password.
    session.execute(_row(account_id).with_for_update(key_share=True))
    account = get_account(session, account_id)
    if account.role is role:
        return
    require_free_to_go(session, account)
    if account.role is Role.PLAYER:
        _lock_out(session, account)
    account.role = role
    books.post(Draft(EntryKind.ROLE, data={"account": account_id, "role": role.value}), actor.id)


def erase(
    session: Session, account_id: int, actor: Person, now: datetime, reasons: Collection[int] = ()
) -> None:
    """`reasons` are the entries, of those that `mentions` finds, whose reasons go too. The chain
    names people by number and holds only hashes of reasons, so it still verifies."""
    books = lock_as_banker(session, actor, now)
    account = seize_account(session, account_id)
    require_free_to_go(session, account)
    _lock_out(session, account)
    forgive_attempts(session, account.name_key)
    for note in mentions(session, account):
        if note.entry in reasons:
            session.delete(note)
    _forget_answers(session, account)
    forget_former_names(session, account)
    for each in (account, *old_accounts(session, account_id)):
        each.name = f"Former member {each.id}"
        retire(each)
    books.post(Draft(EntryKind.ERASURE, data={"account": account_id}), actor.id)


def retire(account: Account) -> None:
    """Takes it out of use, and frees its name."""
    # Real keys are in lower case, so no name can ever collide with this one.
    account.name_key = f"ERASED {account.id}"
    account.search_key, account.role, account.is_erased = "", Role.PLAYER, True
    account.password_hash = None


def seize_account(session: Session, account_id: int) -> Account:
    """For changing its name, under the ledger's lock."""
    # A game being offered to them may hold this row and be waiting for the ledger, so waiting
    # would deadlock. The banker is told to try again instead.
    session.execute(_row(account_id).with_for_update(nowait=True))
    return get_account(session, account_id)


def can_hold_chips(session: Session, account_id: int) -> bool:
    """Chips paid to staff, or to an erased account, could never be cashed out."""
    account = session.get_one(Account, account_id, populate_existing=True)
    return account.role is Role.PLAYER and not account.is_erased


def mentions(session: Session, account: Account) -> list[Note]:
    """Reasons that hold a name of theirs. Only a reader can tell Will from "will pay next week"."""
    names = "|".join(re.escape(search_key(name)) for name in _every_name(session, account))
    mention = re.compile(rf"(?<!\w)(?:{names})(?!\w)")
    reasons = select(Note).join(JournalEntry).where(JournalEntry.kind != EntryKind.RENAME)
    notes = session.scalars(reasons.order_by(Note.entry))
    return [note for note in notes if mention.search(search_key(note.text))]


def _every_name(session: Session, account: Account) -> list[str]:
    return [account.name, *(former.name for former in former_names(session, account.id))]


def forget_former_names(session: Session, account: Account) -> None:
    theirs = every_id_of(session, account.id)
    renamings = select(Note, JournalEntry.body).join(JournalEntry)
    for note, body in session.execute(renamings.where(JournalEntry.kind == EntryKind.RENAME)).all():
        if json.loads(body)["data"]["account"] in theirs:
            session.delete(note)
    session.execute(delete(FormerName).where(FormerName.account_id == account.id))


def _forget_answers(session: Session, account: Account) -> None:
    session.execute(delete(IdempotencyKey).where(IdempotencyKey.account_id == account.id))
    # Answers saved for the desk name people too. Their keys stay, so nothing can be done twice.
    names = "|".join(re.escape(json.dumps(name)[1:-1]) for name in _every_name(session, account))
    named = re.compile(rf"(?<!\w)(?:{names})(?!\w)".encode())
    for used in session.scalars(select(IdempotencyKey)).all():
        if named.search(used.answer or b""):
            used.answer = None


def _row(account_id: int) -> Select[int]:
    return select(Account.id).where(Account.id == account_id)


def lock_as_banker(session: Session, actor: Person, now: datetime) -> Books:
    """They may have been removed themselves while they waited for the lock."""
    actor.require(Role.BANKER)
    books = ledger.lock(session, now)
    Person.of(session.get_one(Account, actor.id, populate_existing=True)).require(Role.BANKER)
    return books


def require_free_to_go(session: Session, account: Account) -> None:
    """The answer holds only while the ledger is locked."""
    bankers = select(func.count()).where(Account.role == Role.BANKER, Account.id != account.id)
    # One who has not yet chosen a password could not take over.
    if account.role is Role.BANKER and not session.scalar(
        bankers.where(Account.password_hash.is_not(None))
    ):
        raise LastBanker(
            f"{account.name} is the last banker who can sign in. Appoint another first."
        )
    require_off_duty(account)
    if chips := ledger.balance(session, player_account(account.id)):
        raise StillPlaying(f"{account.name} still holds {chips:,} chips. Cash them out first.")
    require_paid_up(session, account)


def require_off_duty(account: Account) -> None:
    if account.on_duty:
        raise OnDuty(f"{account.name} is on desk duty. End that first.")


def require_paid_up(session: Session, account: Account) -> None:
    unpaid = Seat.payout.is_(None) | (Seat.hold == Hold.WAITING)
    if session.scalar(select(Seat.game_id).where(Seat.account_id == account.id, unpaid).limit(1)):
        raise StillPlaying(f"{account.name} is in a game that has not been paid.")


def _lock_out(session: Session, account: Account) -> None:
    account.password_hash, account.came_without_pin = None, False
    session.execute(delete(Login).where(Login.account_id == account.id))
    drop_codes(session, account.id, *TYPED, Purpose.CARD)
    session.execute(delete(DeskRequest).where(DeskRequest.account_id == account.id))


def rename(
    session: Session, account_id: int, name: str, actor: Person | None, now: datetime
) -> Person:
    """The books show present names, so the journal notes the old one. They stay signed in."""
    shown = tidy_name(name)
    require_visible(shown)
    key, look = name_key(shown), look_key(shown)
    books = lock_as_banker(session, actor, now) if actor else ledger.lock(session, now)
    account = seize_account(session, account_id)
    if (was := account.name) == shown:
        raise BadName(f"They are already called {shown}.", "name")
    forgive_attempts(session, account.name_key)
    remember_name(session, account_id, was)
    account.name, account.name_key = shown, key
    account.search_key, account.look_key = search_key(shown), look
    try:
        session.flush()
    except IntegrityError:
        raise NameTaken(
            f"Someone here is already called {shown}. "
            "If that is the same person, merge the two accounts.",
            "name",
        ) from None
    renamed = Draft(EntryKind.RENAME, data={"account": account_id}, note=f"Formerly {was}")
    books.post(renamed, actor.id if actor else None)
    return Person.of(account)
