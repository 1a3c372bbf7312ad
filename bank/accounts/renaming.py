"""Giving someone another name."""

from datetime import datetime

from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts.lineage import remember_name
from bank.accounts.look_alikes import look_key
from bank.accounts.membership import lock_as_banker, seize_account
from bank.accounts.names import name_key, require_visible, search_key, tidy_name
from bank.accounts.person import Person
from bank.accounts.sign_in import forgive_attempts
from bank.ledger import Draft, EntryKind
from bank.refusals import BadName, NameTaken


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
