"""Passwords and PINs, and checking one without locking out a room on one address."""

import math
import re
import threading
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from typing import Self

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bank.accounts.merged_accounts import once_called
from bank.accounts.names import name_key
from bank.accounts.person import Person
from bank.ledger.wrong_clock import SLACK
from bank.refusals import BadName, TooManyAttempts, WeakPassword, WrongPassword
from bank.store.models import Account, Role, SignInAttempt
from bank.store.text import plain_digits
from bank.store.transactions import Store
from bank.words import _

SHORTEST_FOR_PLAYERS = 6
SHORTEST_FOR_STAFF = 10
LONGEST_PASSWORD = 200

# Argon2id at 19 MiB, two at a time, so that a room signing in at once fits a laptop's memory.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_HASHING = threading.Semaphore(2)


def _encoded(text: str) -> bytes:
    return unicodedata.normalize("NFKC", text).encode("utf-8", "surrogatepass")


@dataclass(frozen=True)
class Password:
    hash: str = field(repr=False)
    fit_for_staff: bool

    @classmethod
    def choose(cls, text: str, role: Role) -> Self:
        if len(text) > LONGEST_PASSWORD:
            raise WeakPassword(
                _("Use at most %(most)s characters.", most=LONGEST_PASSWORD), "password"
            )
        fit_for_staff = len(text) >= SHORTEST_FOR_STAFF and not re.fullmatch(r"\d+|(.)\1*", text)
        _require_fit(fit_for_staff, role)
        if len(text) < SHORTEST_FOR_PLAYERS:
            raise WeakPassword(
                _("Use a six-digit PIN, or a password at least as long."), "password"
            )
        with _HASHING:
            return cls(_HASHER.hash(_encoded(plain_digits(text))), fit_for_staff)

    def hash_for(self, role: Role) -> str:
        _require_fit(self.fit_for_staff, role)
        return self.hash


def _require_fit(fit_for_staff: bool, role: Role) -> None:
    if role is not Role.PLAYER and not fit_for_staff:
        raise WeakPassword(
            _(
                "Staff need a real password: at least %(least)s characters, "
                "not only digits and not all the same.",
                least=SHORTEST_FOR_STAFF,
            ),
            "password",
        )


@cache
def _decoy() -> str:
    return _HASHER.hash("no account has this")


def matches(password_hash: str | None, text: str) -> bool:
    """Takes as long for an unknown name as for a known one."""
    if len(text) > LONGEST_PASSWORD:
        return False
    plain = plain_digits(text)
    # Release 1.0.0 hashed the digits of other scripts as they were typed.
    return _verifies(password_hash, plain) or (plain != text and _verifies(password_hash, text))


def _verifies(password_hash: str | None, text: str) -> bool:
    with _HASHING:
        try:
            _HASHER.verify(password_hash or _decoy(), _encoded(text))
        except VerificationError:
            return False
    return password_hash is not None


WINDOW = timedelta(minutes=10)
# A prankster uses up their own phone's tries long before they use up the name's.
MOST_FROM_ONE_ADDRESS = 5
MOST_FOR_ONE_NAME = 20
_FORMER_NAME = _(
    "That name was changed, or its account was joined to another. "
    "Use the PIN of the account that was kept, or ask the cashier."
)


def authenticate(store: Store, name: str, password: str, address: str, now: datetime) -> Person:
    """Takes the store, not a session: a failure stays counted, and hashing holds no lock."""
    wrong = WrongPassword(_("That name and password do not match."), "password")
    try:
        key = name_key(name)
    except BadName:
        raise wrong from None

    with store.read() as session:
        is_in_use = session.scalar(select(Account.id).where(Account.name_key == key))
        if not is_in_use and (renamed := once_called(session, name, ~Account.is_erased)):
            key, wrong = renamed.name_key, WrongPassword(_FORMER_NAME, "password")
    account = store.write(lambda session: count_attempt(session, key, address, now))
    if not matches(account.password_hash if account else None, password) or not account:
        raise wrong
    store.write(lambda session: forgive_attempts(session, key))
    return Person.of(account)


def count_attempt(session: Session, subject: str, address: str, now: datetime) -> Account | None:
    """Returns the account that has this name key, if any has."""
    # The row lock makes guesses that arrive together count one after another.
    named = select(Account).where(Account.name_key == subject).with_for_update(key_share=True)
    account = session.scalar(named)
    recent = session.scalars(
        select(SignInAttempt)
        .where(SignInAttempt.subject == subject, SignInAttempt.at > now - WINDOW)
        # Tries that a wrong clock dated ahead must lock nobody out until then.
        .where(SignInAttempt.at <= now + SLACK)
        .order_by(SignInAttempt.at)
    ).all()
    from_here = [attempt for attempt in recent if attempt.address == address]
    for attempts, most in ((from_here, MOST_FROM_ONE_ADDRESS), (recent, MOST_FOR_ONE_NAME)):
        if len(attempts) >= most:
            minutes = math.ceil((attempts[-most].at + WINDOW - now) / timedelta(minutes=1))
            raise TooManyAttempts(
                _(
                    "Too many wrong tries. Wait %(minutes)s min, or ask the cashier.",
                    minutes=minutes,
                )
            )
    session.add(SignInAttempt(subject=subject, address=address, at=now))
    return account


def forgive_attempts(session: Session, subject: str) -> None:
    session.execute(delete(SignInAttempt).where(SignInAttempt.subject == subject))


def forget_old_attempts(session: Session, now: datetime) -> None:
    session.execute(delete(SignInAttempt).where(SignInAttempt.at < now - WINDOW))
    session.execute(delete(SignInAttempt).where(SignInAttempt.at > now + SLACK))
