"""What belongs to the bank as a whole."""

from datetime import datetime
from typing import Any

from sqlalchemy import CheckConstraint
from sqlalchemy.orm import Mapped, mapped_column

from bank.store.models.base import Base, ChosenId


class Bank(Base):
    """One row. The keys live here so that every host shares them and every backup holds them."""

    __tablename__ = "bank"
    __table_args__ = (CheckConstraint("id = 1", name="one_row"),)

    id: Mapped[ChosenId]
    settings: Mapped[dict[str, Any]]
    cookie_key: Mapped[bytes]
    signing_key: Mapped[bytes]


class IdempotencyKey(Base):
    __tablename__ = "idempotency_keys"

    account_id: Mapped[ChosenId]
    key: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    answer: Mapped[bytes | None]
    used_at: Mapped[datetime] = mapped_column(index=True)
