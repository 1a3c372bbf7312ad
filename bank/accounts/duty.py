"""A player works the desk for a night, and keeps their account and chips.

A PIN is too weak to guard the desk. Only a device that is given the banker's desk code has a
cashier's rights; on any other, they are a player who may not play.
"""

from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bank.accounts.codes import TYPED, drop_codes, new_code, subjects_of
from bank.accounts.logins import open_login
from bank.accounts.membership import lock_as_banker, require_paid_up
from bank.accounts.names import name_key
from bank.accounts.people import get_account
from bank.accounts.person import Person
from bank.accounts.sign_in import count_attempt, forgive_attempts
from bank.ledger import Books, Draft, EntryKind
from bank.ledger.journal import Filter, duty_of, read_page
from bank.refusals import NotOnDuty, OnDuty, WrongCode
from bank.store.models import Account, DeskRequest, Login, Purpose, Role
from bank.store.transactions import Store
from bank.words import _


def issue_desk_code(session: Session, account_id: int, actor: Person, now: datetime) -> str:
    """Puts them on duty, unless they already are."""
    books = lock_as_banker(session, actor, now)
    account = get_account(session, account_id)
    require_fit_for_duty(session, account)
    if not account.on_duty:
        account.on_duty = True
        session.execute(delete(DeskRequest).where(DeskRequest.account_id == account_id))
        books.post(Draft(EntryKind.DUTY, data={"account": account_id, "on": True}), actor.id)
    books.post(Draft(EntryKind.ACCESS, data={"account": account_id}), actor.id)
    code = new_code(session, Purpose.DESK, account_id, now)
    forgive_attempts(session, account.name_key)
    return code


def require_fit_for_duty(session: Session, account: Account) -> None:
    if account.role is not Role.PLAYER:
        raise OnDuty(f"{account.name} is on the staff already.")
    require_paid_up(session, account)


def open_desk(store: Store, name: str, code: str, address: str, now: datetime) -> str:
    """Returns a login's token. Guesses are counted in a transaction that no refusal undoes."""
    key = name_key(name)

    def attempt(session: Session) -> str | None:
        account = count_attempt(session, key, address, now)
        good_for = subjects_of(session, Purpose.DESK, code, now)
        if not (account and account.on_duty and account.id in good_for):
            return None
        drop_codes(session, account.id, *TYPED)
        forgive_attempts(session, key)
        return open_login(session, Person.of(account), now, at_desk=True)

    if token := store.write(attempt):
        return token
    raise WrongCode(
        _("That code is wrong for that name, used, or too old. Ask the banker."), "code"
    )


def end_duty(session: Session, account_id: int, actor: Person, now: datetime) -> None:
    books = lock_as_banker(session, actor, now)
    account = get_account(session, account_id)
    if not account.on_duty:
        raise NotOnDuty(f"{account.name} is not on desk duty.")
    _relieve(books, account, actor)


def end_every_duty(books: Books, actor: Person) -> None:
    for account in members_on_duty(books.session):
        _relieve(books, account, actor)


def members_on_duty(session: Session) -> list[Account]:
    return list(session.scalars(select(Account).where(Account.on_duty).order_by(Account.id)))


def has_done_duty(session: Session, account_id: int) -> bool:
    return bool(read_page(session, Filter(saying=duty_of(account_id)), size=1).lines)


def _relieve(books: Books, account: Account, actor: Person) -> None:
    """The desk's devices are signed out, since the next person to sit there is someone else."""
    account.on_duty = False
    drop_codes(books.session, account.id, *TYPED)
    books.session.execute(delete(Login).where(Login.account_id == account.id, Login.at_desk))
    books.post(Draft(EntryKind.DUTY, data={"account": account.id, "on": False}), actor.id)
