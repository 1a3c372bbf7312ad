"""Players who were entered by someone else, and have not yet come in themselves."""

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from bank.accounts.merged_accounts import once_called
from bank.accounts.names import is_told_apart, likeness, tidy_name
from bank.accounts.people import namesake
from bank.accounts.person import Person
from bank.store.models import Account, Role

IS_UNCLAIMED = and_(Account.role == Role.PLAYER, ~Account.is_erased, ~Account.is_claimed)


def unclaimed_as(session: Session, name: str) -> Person | None:
    """Whoever waits under this name, once had it, or has one like it, such as "García, José"."""
    shown = tidy_name(name)
    if account := namesake(session, shown):
        is_waiting = session.scalar(select(IS_UNCLAIMED).where(Account.id == account.id))
        return Person.of(account) if is_waiting else None
    if account := once_called(session, shown, IS_UNCLAIMED):
        return Person.of(account)
    if not (words := likeness(shown)):
        return None
    hints = (Account.search_key.contains(word, autoescape=True) for word in words)
    near = session.scalars(select(Account).where(IS_UNCLAIMED, *hints).order_by(Account.id))
    alike = (each for each in near if likeness(each.name) == words)
    return next((Person.of(each) for each in alike if not is_told_apart(shown, each.name)), None)
