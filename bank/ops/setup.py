"""The first visit: a banker, a name, a bankroll and the first tables."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.people import add_account, has_banker
from bank.accounts.sign_in import Password
from bank.cashier.settings import chips_draft
from bank.cashier.transfers import Method, Transfer, deposit
from bank.refusals import AlreadySetUp
from bank.store import settings
from bank.store.settings import Settings, change_settings
from bank.tables.first_night import FirstNight
from bank.tables.managing import open_preset


@dataclass(frozen=True)
class InitialSetup:
    settings: Settings
    banker: str
    password: Password
    bankroll: int
    method: Method | None = None
    night: FirstNight | None = None


def chip_value_for(cost: Decimal) -> Decimal:
    """One dollar, pound or yen, so that chips read as money. Less if a game would then cost under
    ten chips, or part of one: prizes are whole chips, so a pot's shares would round away."""
    exponent = min(0, int(cost.normalize().as_tuple().exponent))
    return Decimal(10) ** min(exponent, max(cost.adjusted() - 1, -2))


def setup_token(session: Session, is_waiting: bool = False) -> str | None:
    """The secret in the set-up link. It works while there is no banker, or the books wait."""
    return settings.link_token(session, "set-up") if is_waiting or not has_banker(session) else None


def set_up(session: Session, initial: InitialSetup, now: datetime) -> Person:
    # This locks the bank's row, so of two set-ups at once the second sees the first's banker.
    change_settings(session, **initial.settings.model_dump())
    if has_banker(session):
        raise AlreadySetUp("This bank already has a banker. Sign in instead.")
    banker = add_account(session, initial.banker, Role.BANKER, initial.password, None, now)
    ledger.lock(session, now).post(chips_draft(initial.settings), banker.id)
    if initial.bankroll:
        deposit(session, Transfer(None, initial.bankroll, initial.method), banker, now)
    if night := initial.night:
        for odds in night.tables():
            open_preset(session, odds, banker, now, uses_real_dice=night.uses_real_dice)
    return banker
