"""The game that a table offers a player before they pay, and who may sit in it."""

import secrets
from collections.abc import Callable, Iterable
from datetime import datetime

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from bank.accounts import Person, Role
from bank.games.settling import ODDS_CHANGED, refund
from bank.games.state import GameState
from bank.games.storing import find_game, get_game, lock_game
from bank.refusals import NotAllowed, NotInvited
from bank.store.models import DiceKind, Game, Guest, Invitation, Status, Table
from bank.store.statements import dialect_of, upsert
from bank.tables.invitations import require_invited
from bank.tables.managing import lock_table
from bank.tables.state import require_open
from bank.words import _


def offer_game(
    session: Session,
    table_id: int,
    player: Person,
    now: datetime,
    draw: Callable[[int], bytes] = secrets.token_bytes,
) -> GameState:
    """The game that this player would join. Its seed is fixed now, before they send theirs."""
    player.require(Role.PLAYER)
    table = lock_table(session, table_id)
    require_open(table)
    require_invited(session, table, player)
    offered_to = player.id if table.seats == 1 else None
    gathering = (Game.status == Status.GATHERING, Game.table_id == table.id)
    game_id = session.scalar(select(Game.id).where(*gathering, Game.offered_to == offered_to))
    game = find_game(session, game_id) if game_id else None
    if game and is_outdated(game) and is_outdated(game := lock_game(session, game.id)):
        game = refund(session, game, ODDS_CHANGED, None, now)
    if game and not game.is_over:
        return game
    return new_game(session, table, offered_to, now, draw)


def new_game(
    session: Session,
    table: Table,
    offered_to: int | None,
    now: datetime,
    draw: Callable[[int], bytes] = secrets.token_bytes,
    invite_code: str | None = None,
) -> GameState:
    new = insert(Game).values(
        table_id=table.id,
        odds_id=table.odds_id,
        status=Status.GATHERING,
        dice=DiceKind.ENTERED if table.uses_real_dice else DiceKind.DERIVED,
        offered_to=offered_to,
        invite_code=invite_code,
        server_seed=None if table.uses_real_dice else draw(32),
        created_at=now,
    )
    return get_game(session, session.scalars(new.returning(Game.id)).one())


def is_outdated(game: GameState) -> bool:
    """An empty game has nobody to whom its old odds are owed."""
    return game.status is Status.GATHERING and game.odds_id != game.table.odds_id and not game.seats


def add_guests(session: Session, game_id: int, account_ids: Iterable[int]) -> None:
    rows = [{"game_id": game_id, "account_id": each} for each in account_ids]
    session.execute(upsert(dialect_of(session), Guest).values(rows).on_conflict_do_nothing())


def require_admitted(session: Session, game: GameState, player: Person) -> None:
    require_invited(session, game.table, player)
    if game.is_among_friends:
        if session.get(Guest, (game.id, player.id)) is None:
            raise NotInvited(_("This game is among friends. Ask one of them for its link."))
    elif game.offered_to not in (None, player.id):
        raise NotAllowed(_("This game was offered to another player."))


def pass_on_invitations(session: Session, old_id: int, kept_id: int) -> None:
    """For a merge. Where both accounts were invited, one invitation is left."""
    for model, place in ((Invitation, Invitation.table_id), (Guest, Guest.game_id)):
        already = select(place).where(model.account_id == kept_id).correlate(None)
        theirs = model.account_id == old_id
        session.execute(delete(model).where(theirs, place.in_(already)))
        session.execute(update(model).where(theirs).values(account_id=kept_id))
