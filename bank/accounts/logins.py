"""Browser sessions and API tokens. Both are rows, so the server can revoke them."""

import secrets
from datetime import datetime

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from bank.accounts.person import Person
from bank.fairness import sha256_hex
from bank.refusals import NotFound, TooManyTokens
from bank.store.models import Account, Login, Role
from bank.store.statements import PreparedStatement
from bank.store.text import require_text

LONGEST_LABEL = 60
# Of each kind, for one account.
MOST_LOGINS = 100

_HOLDER = PreparedStatement(
    select(Account.id, Account.name, Account.role, Account.on_duty, Login.at_desk)
    .add_columns(Account.password_hash.is_(None))
    .join(Login)
    .where(Login.token_hash == bindparam("hash"), Login.for_api == bindparam("for_api"))
)


def hash_of_token(token: str) -> str:
    return sha256_hex(token.encode("utf-8", "replace"))


def open_login(
    session: Session,
    person: Person,
    now: datetime,
    *,
    for_api: bool = False,
    at_desk: bool = False,
    token: str = "",
) -> str:
    """One token too many is refused. One browser too many signs the oldest out."""
    theirs = select(Login.id).where(Login.account_id == person.id, Login.for_api == for_api)
    if oldest := session.scalars(theirs.order_by(Login.id.desc()).offset(MOST_LOGINS - 1)).all():
        if for_api:
            raise TooManyTokens(f"You may have at most {MOST_LOGINS} tokens. Revoke one first.")
        session.execute(delete(Login).where(Login.id.in_(oldest)))
    token = token or secrets.token_urlsafe(32)
    session.add(
        Login(
            token_hash=hash_of_token(token),
            account_id=person.id,
            for_api=for_api,
            at_desk=at_desk,
            created_at=now,
        )
    )
    return token


def holder_of(session: Session, token: str, *, for_api: bool = False) -> Person | None:
    rows = _HOLDER.run(session.connection(), hash=hash_of_token(token), for_api=for_api)
    if not rows:
        return None
    account_id, name, role, on_duty, at_desk, lacks_pin = rows[0]
    if on_duty and at_desk:
        return Person(account_id, name, Role.CASHIER)
    return Person(account_id, name, role, bool(lacks_pin))


def close_login(session: Session, token: str) -> None:
    session.execute(delete(Login).where(Login.token_hash == hash_of_token(token)))


def issue_token(
    session: Session, person: Person, label: str | None, now: datetime
) -> tuple[Login, str]:
    """The token itself is returned this once, and stored nowhere."""
    if label is not None:
        label = require_text(label, field="label", longest=LONGEST_LABEL)
    token = open_login(session, person, now, for_api=True)
    login = session.scalars(select(Login).where(Login.token_hash == hash_of_token(token))).one()
    login.label = label
    return login, token


def list_tokens(
    session: Session, holder: Person, before: int | None, most: int
) -> tuple[list[Login], int | None]:
    """Newest first, with the `before` of the next page if there is one."""
    query = select(Login).where(Login.account_id == holder.id, Login.for_api)
    if before is not None:
        query = query.where(Login.id < before)
    found = list(session.scalars(query.order_by(Login.id.desc()).limit(most + 1)))
    return found[:most], found[-2].id if len(found) > most else None


def revoke_token(session: Session, token_id: int, holder: Person) -> Login:
    theirs = (Login.id == token_id, Login.account_id == holder.id, Login.for_api)
    login = session.scalar(select(Login).where(*theirs).with_for_update())
    if login is None:
        raise NotFound(f"You have no token {token_id}.")
    session.delete(login)
    return login
