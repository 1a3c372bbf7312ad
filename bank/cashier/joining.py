"""A new player arrives."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.names import search_key
from bank.accounts.people import add_account, claim_without_pin, name_taken
from bank.accounts.sign_in import Password
from bank.accounts.unclaimed import unclaimed_as
from bank.cashier.transfers import Method, transfer_draft
from bank.ledger import Books, EntryKind
from bank.refusals import NameTaken, SignUpClosed, WrongCode
from bank.store.models import Account
from bank.store.settings import Chips, Settings, SignUp, read_settings

# Far above a gala, and far below what would fill a disk. The desk and imports have no limit.
MOST_SIGN_UPS_A_DAY = 2_000


def sign_up(
    session: Session,
    name: str,
    password: Password | None,
    code: str,
    now: datetime,
    is_not: int | None = None,
) -> Person:
    """For someone who comes by themselves, through whichever door the banker has opened.
    `is_not` is a waiting account with a name like theirs, which they have said is not them."""
    settings = read_settings(session)
    if settings.sign_up is SignUp.STAFF:
        raise SignUpClosed("Accounts are made at the desk here.")
    if settings.sign_up is SignUp.CODE and search_key(code) != search_key(settings.join_code):
        raise WrongCode("That is not the join code. It is on the poster.", "code")
    if (waiting := unclaimed_as(session, name)) and waiting.id != is_not:
        raise NameTaken(
            f"{waiting.name} already has an account waiting here. "
            "If that is you, use your card or ask at the desk.",
            "name",
        )
    today = Account.created_at.between(now - timedelta(days=1), now)
    signed_up = select(func.count()).where(today, Account.is_claimed)
    if session.scalars(signed_up).one() >= MOST_SIGN_UPS_A_DAY:
        raise SignUpClosed(f"{MOST_SIGN_UPS_A_DAY:,} people have signed up today. Ask at the desk.")
    player = join(session, name, password, now)
    if password is None:
        claim_without_pin(session, player.id)
    return player


def add_walk_in(session: Session, name: str, now: datetime) -> Person:
    if waiting := unclaimed_as(session, name):
        raise name_taken(waiting.name)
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
