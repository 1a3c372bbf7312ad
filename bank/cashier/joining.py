"""A new player arrives."""

from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.passwords import Password
from bank.accounts.people import add_account
from bank.cashier.transfers import Method, transfer_draft
from bank.ledger import EntryKind
from bank.store.settings import Chips, read_settings


def join(session: Session, name: str, password: Password | None, now: datetime) -> Person:
    player = add_account(session, name, Role.PLAYER, password, None, now)
    settings = read_settings(session)
    if settings.chips is Chips.PLAY and settings.welcome_chips:
        gift = transfer_draft(EntryKind.DEPOSIT, player.id, settings.welcome_chips, Method.FREE)
        ledger.lock(session, now).post(gift, None)
    return player
