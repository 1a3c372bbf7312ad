"""Browser sessions and API tokens. Both are rows, so the server can revoke them."""

import secrets
from datetime import datetime

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from bank.accounts.person import Person
from bank.fairness import sha256_hex
from bank.store.models import Account, Login

_HOLDER = (
    select(Account.id, Account.name, Account.role)
    .join(Login)
    .where(Login.token_hash == bindparam("hash"), Login.for_api == bindparam("for_api"))
)


def _hashed(token: str) -> str:
    return sha256_hex(token.encode("utf-8", "replace"))


def open_login(session: Session, person: Person, now: datetime, *, for_api: bool = False) -> str:
    token = secrets.token_urlsafe(32)
    session.add(
        Login(token_hash=_hashed(token), account_id=person.id, for_api=for_api, created_at=now)
    )
    return token


def holder_of(session: Session, token: str, *, for_api: bool = False) -> Person | None:
    row = session.execute(_HOLDER, {"hash": _hashed(token), "for_api": for_api}).first()
    return Person(*row) if row else None


def close_login(session: Session, token: str) -> None:
    session.execute(delete(Login).where(Login.token_hash == _hashed(token)))
