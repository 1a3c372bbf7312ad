"""A new player arrives."""

from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.names import search_key
from bank.accounts.passwords import Password
from bank.accounts.people import add_account
from bank.cashier.transfers import Method, transfer_draft
from bank.ledger import EntryKind
from bank.refusals import SignUpClosed, WrongCode
from bank.store.settings import Chips, SignUp, read_settings


def sign_up(session: Session, name: str, password: Password, code: str, now: datetime) -> Person:
    """For someone who comes by themselves, through whichever door the banker has opened."""
    settings = read_settings(session)
    if settings.sign_up is SignUp.STAFF:
        raise SignUpClosed("Accounts are made at the desk here.")
    if settings.sign_up is SignUp.CODE and search_key(code) != search_key(settings.join_code):
        raise WrongCode("That is not the join code. It is on the poster.", "code")
    return join(session, name, password, now)


def join(session: Session, name: str, password: Password | None, now: datetime) -> Person:
    """With no password, the player is a walk-in."""
    player = add_account(session, name, Role.PLAYER, password, None, now)
    books = ledger.lock(session, now)
    settings = read_settings(session)
    if settings.chips is Chips.PLAY and settings.welcome_chips:
        gift = transfer_draft(EntryKind.DEPOSIT, player.id, settings.welcome_chips, Method.FREE)
        books.post(gift, None)
    return player
