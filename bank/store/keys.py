"""The bank's secrets, made on first run."""

import hmac
import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.store.models import Bank


def new_bank() -> Bank:
    return Bank(
        id=1,
        settings={},
        cookie_key=secrets.token_bytes(32),
        signing_key=Ed25519PrivateKey.generate().private_bytes_raw(),
    )


def cookie_key(session: Session) -> bytes:
    return session.scalars(select(Bank.cookie_key)).one()


def signing_key(session: Session) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(session.scalars(select(Bank.signing_key)).one())


def public_key(session: Session) -> str:
    return signing_key(session).public_key().public_bytes_raw().hex()


def link_token(session: Session, purpose: str) -> str:
    """An unguessable part of a link, the same on every host."""
    return hmac.digest(cookie_key(session), purpose.encode(), "sha256").hex()[:32]
