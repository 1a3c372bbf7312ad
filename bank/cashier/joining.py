"""A new player arrives."""

from datetime import datetime

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.names import search_key
from bank.accounts.passwords import Password
from bank.accounts.people import add_account
from bank.accounts.waiting import waiting_as
from bank.cashier.transfers import Method, transfer_draft
from bank.ledger import Books, EntryKind
from bank.refusals import NameTaken, SignUpClosed, WrongCode
from bank.store.settings import Chips, Settings, SignUp, read_settings


def sign_up(session: Session, name: str, password: Password, code: str, now: datetime) -> Person:
    """For someone who comes by themselves, through whichever door the banker has opened."""
    settings = read_settings(session)
    if settings.sign_up is SignUp.STAFF:
        raise SignUpClosed("Accounts are made at the desk here.")
    if settings.sign_up is SignUp.CODE and search_key(code) != search_key(settings.join_code):
        raise WrongCode("That is not the join code. It is on the poster.", "code")
    if waiting := waiting_as(session, name):
        raise NameTaken(
            f"{waiting.name} already has an account waiting here. "
            "If that is you, use your card or ask at the desk.",
            "name",
        )
    return join(session, name, password, now)


def add_walk_in(session: Session, name: str, now: datetime) -> Person:
    if waiting := waiting_as(session, name):
        raise NameTaken(
            f"Someone here is already called {waiting.name}. "
            "If this is another person, use a fuller name.",
            "name",
        )
    return join(session, name, None, now)


def join(session: Session, name: str, password: Password | None, now: datetime) -> Person:
    """With no password, the player is a walk-in."""
    player = add_account(session, name, Role.PLAYER, password, None, now)
    give_welcome_chips(ledger.lock(session, now), read_settings(session), player.id)
    return player


def give_welcome_chips(books: Books, settings: Settings, player_id: int) -> None:
    if settings.chips is Chips.PLAY and settings.welcome_chips:
        gift = transfer_draft(EntryKind.DEPOSIT, player_id, settings.welcome_chips, Method.FREE)
        books.post(gift, None)
