"""The tablet that is passed round a table."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from bank.store.models.base import Base, ChosenId


class Tablet(Base):
    """It belongs to no account. Only hashes are kept, so a backup moves for nobody."""

    __tablename__ = "tablets"

    table_id: Mapped[ChosenId] = mapped_column(ForeignKey("tables.id"))
    # A one-time code, which a device exchanges for the key.
    code_hash: Mapped[str | None] = mapped_column(unique=True)
    code_expires_at: Mapped[datetime | None]
    # The key works until this night closes.
    key_hash: Mapped[str | None] = mapped_column(unique=True)
    night: Mapped[int | None]
    # Who last had it in their hands, and how many frames they had finished by then.
    game_id: Mapped[int | None]
    seat: Mapped[int | None]
    frames: Mapped[int | None]
