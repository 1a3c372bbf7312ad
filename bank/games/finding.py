"""Finding and locking games."""

from typing import Any

import orjson
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload, selectinload
from sqlalchemy.orm.attributes import set_committed_value

from bank.games.storing import copy_game
from bank.ledger import player_account
from bank.ledger.journal import Filter, read_page
from bank.refusals import GameNotOver, GameOver, NotFound, NotSeated, TablePaused
from bank.store.dialects import dialect_of, last_id_given
from bank.store.models import Game, Record, Seat, Status, Table

_LIST = select(Game).options(
    joinedload(Game.table, innerjoin=True),
    joinedload(Game.odds_version, innerjoin=True),
    selectinload(Game.seats),
)
# Whatever a session read of a game before it held the lock may be stale.
_READ_AFRESH = _LIST.where(Game.id == bindparam("id")).execution_options(populate_existing=True)
_LOCK = select(Game.id).where(Game.id == bindparam("id")).with_for_update(key_share=True)


def get_game(session: Session, game_id: int) -> Game:
    """For looking only: it is a copy."""
    return _found(copy_game(session, game_id), game_id)


def lock_game(session: Session, game_id: int) -> Game:
    """Lock the game before the ledger, never after."""
    _lock(session, game_id)
    return _linked(_found(session.scalar(_READ_AFRESH, {"id": game_id}), game_id))


def lock_copy(session: Session, game_id: int) -> Game:
    _lock(session, game_id)
    return get_game(session, game_id)


def _lock(session: Session, game_id: int) -> None:
    if dialect_of(session) != "sqlite":
        # Apart from the reading: joined to the lock, PostgreSQL would return the seats as they
        # were before the wait.
        session.execute(_LOCK, {"id": game_id})


def _found(game: Game | None, game_id: int) -> Game:
    if game is None:
        raise NotFound(
            f"There is no game {game_id}. Its table may have closed or changed its odds."
        )
    return game


def _linked(game: Game) -> Game:
    """Loading a game's seats does not point them back at it, and they outlive the session."""
    for seat in game.seats:
        set_committed_value(seat, "game", game)
    return game


def require_seat(game: Game, account_id: int) -> Seat:
    seat = game.seat_of(account_id)
    if seat is None:
        raise NotSeated("You have no seat in this game.")
    return seat


def require_unfinished(game: Game) -> None:
    if game.is_over:
        raise GameOver("This game is over.")


def require_running(table: Table) -> None:
    if table.is_stopped:
        raise TablePaused("The banker has paused play. Nothing is lost; it will go on from here.")


def games_with_status(session: Session, *statuses: Status) -> list[Game]:
    """For the few live statuses only. An offer that nobody has paid into is left out."""
    query = _LIST.where(Game.status.in_(statuses), Game.seats.any())
    return sorted(map(_linked, session.scalars(query)), key=lambda game: game.id)


def unfinished_games(session: Session, account_id: int) -> list[Game]:
    seated = select(Seat.game_id).where(Seat.account_id == account_id, Seat.payout.is_(None))
    return list(map(_linked, session.scalars(_LIST.where(Game.id.in_(seated)).order_by(Game.id))))


def unfinished_game_ids(session: Session, account_id: int) -> list[int]:
    seated = select(Seat.game_id).where(Seat.account_id == account_id, Seat.payout.is_(None))
    return sorted(session.scalars(seated))


def was_withdrawn(session: Session, game_id: int) -> bool:
    """An offer that nobody paid into is deleted, and its number is never given again."""
    return session.get(Game, game_id) is None and 0 < game_id <= last_id_given(session, Game)


def record_text(session: Session, game_id: int) -> str:
    """Exactly the text that the journal hashed."""
    newest = select(Record.body).where(Record.game_id == game_id).order_by(Record.entry.desc())
    body = session.scalar(newest.limit(1))
    if body is None:
        get_game(session, game_id)
        raise GameNotOver("A game's record opens when the game is over.")
    return body


def read_record(session: Session, game_id: int) -> dict[str, Any]:
    return dict(orjson.loads(record_text(session, game_id)))


def read_records(session: Session, game_id: int) -> dict[int, dict[str, Any]]:
    """By the entry that hashed each, oldest first. Only a corrected game has more than one."""
    query = select(Record.entry, Record.body).where(Record.game_id == game_id)
    return {
        entry: orjson.loads(body) for entry, body in session.execute(query.order_by(Record.entry))
    }


def last_fee(session: Session, account_id: int) -> int | None:
    query = select(Seat.fee).where(Seat.account_id == account_id).order_by(Seat.game_id.desc())
    return session.scalar(query.limit(1))


def latest_entry(session: Session, game_id: int, account_id: int) -> int:
    """The number of a player's newest entry in a game: their fee, and later their payout."""
    theirs = Filter(account=player_account(account_id), game=game_id)
    if lines := read_page(session, theirs, size=1).lines:
        return lines[0].entry.number
    get_game(session, game_id)
    raise NotSeated("Only a game's players have receipts for it.")
