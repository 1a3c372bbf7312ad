"""A new player arrives."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role
from bank.accounts.names import search_key
from bank.accounts.people import (
    account_named,
    add_account,
    claim_without_pin,
    get_account,
    name_taken,
    namesake,
)
from bank.accounts.sign_in import Password
from bank.accounts.unclaimed import unclaimed_as
from bank.cashier.transfers import Method, Transfer, deposit, transfer_draft
from bank.games.entering import Entrant, enter
from bank.games.offers import offer_game
from bank.games.state import GameState
from bank.games.storing import lock_game
from bank.ledger import Books, Entry, EntryKind
from bank.refusals import NameTaken, NotFound, SignUpClosed, WrongCode
from bank.store.models import Account
from bank.store.settings import Chips, Settings, SignUp, read_settings
from bank.words import _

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
        raise SignUpClosed(_("The cashier makes the accounts here."))
    if settings.sign_up is SignUp.CODE and search_key(code) != search_key(settings.join_code):
        raise WrongCode(
            _("That is not the join code. Look at the poster, or ask the cashier."), "code"
        )
    if (waiting := unclaimed_as(session, name)) and waiting.id != is_not:
        raise NameTaken(
            _(
                "%(name)s already has an account waiting here. "
                "If that is you, use your card or ask the cashier.",
                name=waiting.name,
            ),
            "name",
        )
    today = Account.created_at.between(now - timedelta(days=1), now)
    signed_up = select(func.count()).where(today, Account.is_claimed)
    if session.scalars(signed_up).one() >= MOST_SIGN_UPS_A_DAY:
        raise SignUpClosed(
            _("%(many)s people have signed up today. Ask the cashier.", many=MOST_SIGN_UPS_A_DAY)
        )
    player = join(session, name, password, now)
    if password is None:
        claim_without_pin(session, player.id)
    return player


class Arrival(NamedTuple):
    """What someone asks for at the desk. The name may be new, or a player's."""

    name: str
    buy_in: int = 0
    method: Method | None = None
    table_id: int | None = None
    fee: int = 0


class Admitted(NamedTuple):
    player: Person
    is_new: bool
    buy_in: Entry | None
    game: GameState | None


def player_called(session: Session, name: str) -> Person | None:
    if not (account := namesake(session, name)):
        return None
    # An old bank may hold two names that look alike, so the exact one comes first.
    with suppress(NotFound):
        account = account_named(session, name)
    if not (person := Person.of(get_account(session, account.id))).is_player:
        raise name_taken(person.name)
    return person


def admit(session: Session, arrival: Arrival, actor: Person, now: datetime) -> Admitted:
    actor.require(*DESK)
    if known := player_called(session, arrival.name):
        player = known
    elif waiting := unclaimed_as(session, arrival.name):
        raise name_taken(waiting.name)
    else:
        player = add_account(session, arrival.name, Role.PLAYER, None, None, now)
    game = bought = None
    if arrival.table_id:
        # The table and the game are locked before the ledger.
        game = lock_game(session, offer_game(session, arrival.table_id, player, now).id)
    if not known:
        give_welcome_chips(ledger.lock(session, now), read_settings(session), player.id)
    if arrival.buy_in:
        bought = deposit(session, Transfer(player.id, arrival.buy_in, arrival.method), actor, now)
    if game:
        game = enter(session, game.id, Entrant(player, arrival.fee), actor, now)
    return Admitted(player, not known, bought, game)


def join(session: Session, name: str, password: Password | None, now: datetime) -> Person:
    """With no password, the player is a walk-in."""
    player = add_account(session, name, Role.PLAYER, password, None, now)
    give_welcome_chips(ledger.lock(session, now), read_settings(session), player.id)
    return player


def give_welcome_chips(books: Books, settings: Settings, player_id: int) -> None:
    if settings.chips is Chips.PLAY and settings.welcome_chips:
        gift = transfer_draft(EntryKind.DEPOSIT, player_id, settings.welcome_chips, Method.FREE)
        books.post(gift, None)
