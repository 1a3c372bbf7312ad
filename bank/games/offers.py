"""The game that a table offers a player, before they pay."""

import secrets
from collections.abc import Callable
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.accounts import Person, Role
from bank.games.finding import lock_game
from bank.games.settling import refund
from bank.store.models import Game, Status
from bank.tables.managing import lock_table, require_open


def offer_game(
    session: Session,
    table_id: int,
    player: Person,
    now: datetime,
    draw: Callable[[int], bytes] = secrets.token_bytes,
) -> Game:
    """The game that this player would join. Its seed is fixed now, before they send theirs."""
    player.require(Role.PLAYER)
    table = lock_table(session, table_id)
    require_open(table)
    offered_to = player.id if table.seats == 1 else None
    game = session.scalar(
        select(Game).where(
            Game.status == Status.GATHERING,
            Game.table_id == table.id,
            Game.offered_to == offered_to,
        )
    )
    if game and is_outdated(game) and is_outdated(game := lock_game(session, game.id)):
        refund(session, game, "Everyone had left, and the odds have changed.", None, now)
    if game is None or game.is_over:
        game = Game(
            table=table,
            odds_version=table.odds_version,
            status=Status.GATHERING,
            offered_to=offered_to,
            server_seed=None if table.is_scored else draw(32),
            created_at=now,
        )
        session.add(game)
        session.flush()
    return game


def is_outdated(game: Game) -> bool:
    """An empty game has nobody to whom its old odds are owed."""
    return game.status is Status.GATHERING and game.odds_id != game.table.odds_id and not game.seats
