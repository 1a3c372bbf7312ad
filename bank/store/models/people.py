"""Accounts and how they sign in."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from bank.store.models.base import Base, Id


class Role(StrEnum):
    PLAYER = "player"
    CASHIER = "cashier"
    AUDITOR = "auditor"
    BANKER = "banker"


class Account(Base):
    __tablename__ = "accounts"

    id: Mapped[Id]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(index=True)
    password_hash: Mapped[str | None]
    created_at: Mapped[datetime]


class Login(Base):
    """A browser session or an API token. Only a hash is kept, so a backup signs nobody in."""

    __tablename__ = "logins"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    token_hash: Mapped[str] = mapped_column(unique=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    for_api: Mapped[bool]
    label: Mapped[str | None]
    created_at: Mapped[datetime]


class SignInAttempt(Base):
    """Counted before the password is checked, and removed if it was right."""

    __tablename__ = "sign_in_attempts"
    __table_args__ = (Index(None, "subject", "at"),)

    id: Mapped[Id]
    subject: Mapped[str]
    address: Mapped[str]
    at: Mapped[datetime] = mapped_column(index=True)
