"""Accounts and how they sign in."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, ForeignKey, Index, false
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from bank.store.models.base import Base, ChosenId, Id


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
    # The name in plain letters, for finding someone by a few of them.
    search_key: Mapped[str]
    # How the name looks. None once erased, or if an older account's name looks the same.
    look_key: Mapped[str | None] = mapped_column(index=True, unique=True)
    role: Mapped[Role] = mapped_column(index=True)
    password_hash: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(index=True)
    is_erased: Mapped[bool] = mapped_column(default=False)
    # The player's own daily loss limit, and a looser one that waits its time. None is no limit.
    loss_limit: Mapped[int | None]
    next_loss_limit: Mapped[int | None]
    next_loss_limit_at: Mapped[datetime | None]
    # The latest end of any of their breaks.
    excluded_until: Mapped[datetime | None]
    # A player who is working the desk tonight.
    on_duty: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The desk has given them longer for each frame, at every table with a clock.
    has_more_time: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The live account that now has this one's chips and games. A merged account counts as erased.
    merged_into: Mapped[int | None] = mapped_column(index=True)
    # The import that made it.
    import_id: Mapped[int | None] = mapped_column(index=True)
    # They came in by their name or their card alone. They may have added a PIN since.
    came_without_pin: Mapped[bool] = mapped_column(default=False, server_default=false())

    @hybrid_property
    def is_claimed(self) -> bool:
        """Its owner has come in, unlike a walk-in or a member who is only on a list."""
        return self.came_without_pin or self.password_hash is not None

    @is_claimed.inplace.expression
    @classmethod
    def _is_claimed(cls) -> ColumnElement[bool]:
        return cls.came_without_pin | cls.password_hash.is_not(None)

    @validates("is_erased")
    def _free_the_look(self, _: str, is_erased: bool) -> bool:
        if is_erased:
            self.look_key = None
        return is_erased


class Import(Base):
    """A list of members that was added. One with no accounts stands for those never recorded."""

    __tablename__ = "imports"

    id: Mapped[Id]
    at: Mapped[datetime]
    # Its starting chips are the entries after the one, up to and including the other.
    after_entry: Mapped[int]
    last_entry: Mapped[int]
    is_taken_back: Mapped[bool] = mapped_column(default=False)


class Break(Base):
    """Each self-exclusion is kept apart, since only some may have been timed by a wrong clock."""

    __tablename__ = "breaks"

    id: Mapped[Id]
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    began_at: Mapped[datetime]
    ends_at: Mapped[datetime]


class FormerName(Base):
    """What someone was called before a renaming, or in an account that was merged into theirs."""

    __tablename__ = "former_names"

    account_id: Mapped[ChosenId] = mapped_column(ForeignKey("accounts.id"))
    name_key: Mapped[str] = mapped_column(primary_key=True, index=True)
    name: Mapped[str]


class DeskRequest(Base):
    """A player waiting at the desk. It is deleted when they are served, or cancel it."""

    __tablename__ = "desk_requests"
    # A changed request is a new one, so the desk can confirm only the amount that it saw.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), unique=True)
    is_buy_in: Mapped[bool]
    amount: Mapped[int]
    asked_at: Mapped[datetime]
    # Out of the queue, and kept only until the player has seen that.
    is_dropped: Mapped[bool] = mapped_column(default=False, server_default=false())

    account: Mapped[Account] = relationship(lazy="joined", innerjoin=True)


class Login(Base):
    """A browser session or an API token. Only a hash is kept, so a backup signs nobody in."""

    __tablename__ = "logins"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    token_hash: Mapped[str] = mapped_column(unique=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    for_api: Mapped[bool]
    # Opened with a desk code, by a player on duty.
    at_desk: Mapped[bool] = mapped_column(default=False, server_default=false())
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


class Purpose(StrEnum):
    # To choose a new password.
    SIGN_IN = "sign_in"
    # To open the desk on one device, for a player on duty.
    DESK = "desk"
    # Printed, for a waiting member to choose their first PIN.
    CARD = "card"
    # To make a device a table's tablet.
    TABLET = "tablet"


class Code(Base):
    """A one-time secret. Only its hash is kept."""

    __tablename__ = "codes"

    purpose: Mapped[Purpose] = mapped_column(primary_key=True)
    # A table's id for a tablet, and otherwise an account's.
    subject: Mapped[ChosenId]
    hash: Mapped[str] = mapped_column(primary_key=True, index=True)
    expires_at: Mapped[datetime]
    # Only a card is kept once it is used, since people scan it again next week.
    is_spent: Mapped[bool] = mapped_column(server_default=false())
    # A card, by a restore, until the banker allows it again.
    is_stopped: Mapped[bool] = mapped_column(server_default=false())

    @classmethod
    def is_card_of(cls, account_id: int | Mapped[int]) -> ColumnElement[bool]:
        return (cls.purpose == Purpose.CARD) & (cls.subject == account_id)
