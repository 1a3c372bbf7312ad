"""Who may sit where not everyone may."""

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from bank.store.models.base import Base, ChosenId


class Invitation(Base):
    """The banker's, to a table."""

    __tablename__ = "invitations"

    table_id: Mapped[ChosenId] = mapped_column(ForeignKey("tables.id"))
    account_id: Mapped[ChosenId] = mapped_column(ForeignKey("accounts.id"))


class Guest(Base):
    """Of one game among friends: its host, or someone who has followed its link."""

    __tablename__ = "guests"
    __table_args__ = (Index(None, "account_id"),)

    game_id: Mapped[ChosenId] = mapped_column(ForeignKey("games.id", ondelete="CASCADE"))
    account_id: Mapped[ChosenId] = mapped_column(ForeignKey("accounts.id"))
