"""The bank's own row: the banker's choices, over config/settings.toml, and its secret keys."""

import hmac
import secrets
import tomllib
from decimal import Decimal
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic import BaseModel, ConfigDict
from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.refusals import BadAmount, BadText
from bank.store.models import Bank
from bank.store.resources import resource_folder

MOST_WELCOME_CHIPS = 1_000_000_000
LARGEST_CROWD = 10_000


class Chips(StrEnum):
    PLAY = "play"
    SOLD = "sold"
    # Sold or included with a ticket, and never cashed out.
    CHARITY = "charity"


class SignUp(StrEnum):
    OPEN = "open"
    CODE = "code"
    STAFF = "staff"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    chips: Chips
    # Given to each new player, when chips are play chips.
    welcome_chips: int
    # About how many are coming. The bankroll is checked against it.
    crowd: int | None = None
    time_zone: str
    # Of the scoreboard and of paper, and of a page whose reader has no other.
    language: str
    sign_up: SignUp
    join_code: str = ""
    wifi_name: str = ""
    wifi_password: str = ""
    currency: str
    chip_value: Decimal | None = None
    # For each player, in any 24 hours.
    buy_in_cap: int | None = None
    loss_cap: int | None = None

    @property
    def cash_value(self) -> Decimal | None:
        """Of one chip. Play chips never have one."""
        return None if self.chips is Chips.PLAY else self.chip_value

    @property
    def cash_currency(self) -> str | None:
        """None where a chip has no value."""
        return self.currency if self.cash_value else None

    @property
    def box_currency(self) -> str | None:
        """Play chips never reach the box, so whatever does is money."""
        return self.currency if self.chips is Chips.PLAY else self.cash_currency

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


@cache
def _defaults() -> dict[str, Any]:
    return tomllib.loads((resource_folder("config") / "settings.toml").read_text("utf-8"))


def default_settings() -> Settings:
    return Settings.model_validate(_defaults())


def settings_from(stored: dict[str, Any]) -> Settings:
    return Settings.model_validate(_defaults() | stored)


_STORED = select(Bank.settings)


def read_settings(session: Session) -> Settings:
    return settings_from(session.scalars(_STORED).one())


def _lock_bank(session: Session) -> Bank:
    return session.scalars(select(Bank).with_for_update(key_share=True)).one()


def lock_settings(session: Session) -> Settings:
    """Nobody else can change them until the transaction ends."""
    return settings_from(_lock_bank(session).settings)


def change_settings(session: Session, **changes: object) -> Settings:
    bank = _lock_bank(session)
    settings = settings_from(bank.settings | changes)
    _require_workable(settings)
    bank.settings = settings.model_dump(mode="json")
    return settings


def _require_workable(settings: Settings) -> None:
    """Once stored, such a mistake would fail other people's requests and not the banker's."""
    if not 0 <= settings.welcome_chips <= MOST_WELCOME_CHIPS:
        raise BadAmount(f"Give from 0 to {MOST_WELCOME_CHIPS:,} welcome chips.", "welcome_chips")
    if settings.sign_up is SignUp.CODE and not settings.join_code.strip():
        raise BadText("Choose a join code.", "join_code")
    try:
        ZoneInfo(settings.time_zone)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise BadText("Name a time zone, such as Europe/Dublin.", "time_zone") from error


def new_bank() -> Bank:
    return Bank(
        id=1,
        settings={},
        cookie_key=secrets.token_bytes(32),
        signing_key=Ed25519PrivateKey.generate().private_bytes_raw(),
    )


def cookie_key(session: Session) -> bytes:
    return session.scalars(select(Bank.cookie_key)).one()


# Every player's page names the key, and deriving it is slow.
_derived = lru_cache(maxsize=4)(Ed25519PrivateKey.from_private_bytes)


def signing_key(session: Session) -> Ed25519PrivateKey:
    return _derived(session.scalars(select(Bank.signing_key)).one())


def public_key(session: Session) -> str:
    return signing_key(session).public_key().public_bytes_raw().hex()


def link_token(session: Session, purpose: str) -> str:
    """An unguessable part of a link, the same on every host."""
    return hmac.digest(cookie_key(session), purpose.encode(), "sha256").hex()[:32]
