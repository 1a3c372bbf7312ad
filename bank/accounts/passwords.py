"""Passwords and PINs. Hashing is slow on purpose, so it happens outside any write."""

import re
import threading
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from bank.refusals import WeakPassword
from bank.store.models import Role
from bank.store.text import plain_digits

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
            raise WeakPassword(f"Use at most {LONGEST_PASSWORD} characters.", "password")
        fit_for_staff = len(text) >= SHORTEST_FOR_STAFF and not re.fullmatch(r"\d+|(.)\1*", text)
        _require_fit(fit_for_staff, role)
        if len(text) < SHORTEST_FOR_PLAYERS:
            raise WeakPassword("Use a six-digit PIN, or a password at least as long.", "password")
        with _HASHING:
            return cls(_HASHER.hash(_encoded(plain_digits(text))), fit_for_staff)

    def hash_for(self, role: Role) -> str:
        _require_fit(self.fit_for_staff, role)
        return self.hash


def _require_fit(fit_for_staff: bool, role: Role) -> None:
    if role is not Role.PLAYER and not fit_for_staff:
        raise WeakPassword(
            f"Staff need a real password: at least {SHORTEST_FOR_STAFF} characters, "
            "not only digits and not all the same.",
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
