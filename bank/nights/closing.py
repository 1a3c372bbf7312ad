"""Stopping play at the end of a night, and starting it again."""

from datetime import datetime

from sqlalchemy import func, select, tuple_
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.names import LONGEST_NAME, search_key
from bank.accounts.people import PLAYER_ACCOUNT
from bank.games.finding import lock_game
from bank.games.playing import play_out_one
from bank.games.settling import refund
from bank.games.tallies import tonight
from bank.store.models import Account, Balance, Status
from bank.tables.room import touch_room

_HOLDERS = select(Account, Balance.chips).join(Balance, Balance.account == PLAYER_ACCOUNT)


def stop_new_games(session: Session, is_stopped: bool, actor: Person, now: datetime) -> None:
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    tonight(session).is_stopped = is_stopped
    touch_room(session)


def wind_up(session: Session, game_id: int, actor: Person, now: datetime) -> bool:
    """Says whether it must be called again. One game to a transaction, since a game may not be
    locked after the ledger. A game with real dice is left for its scorer."""
    actor.require(Role.BANKER)
    game = lock_game(session, game_id)
    if game.status is Status.GATHERING:
        refund(session, game, "The night closed before it started.", actor.id, now)
    elif game.status is Status.PLAYING and not game.is_scored:
        return not play_out_one(session, game, actor.id, now).is_over
    return False


def chip_holders(
    session: Session, letters: str = "", after: int | None = None, most: int | None = None
) -> list[tuple[Person, int]]:
    """By name. A page begins after an account, so that cashing others out does not shift it."""
    query = _HOLDERS.order_by(Account.search_key, Account.id).limit(most)
    if wanted := search_key(letters[: LONGEST_NAME * 2]):
        query = query.where(Account.search_key.contains(wanted, autoescape=True))
    if after and (last := session.get(Account, after)):
        query = query.where(tuple_(Account.search_key, Account.id) > (last.search_key, last.id))
    return [(Person.of(account), chips) for account, chips in session.execute(query)]


def count_chip_holders(session: Session) -> int:
    return session.scalar(_HOLDERS.with_only_columns(func.count(Account.id))) or 0
