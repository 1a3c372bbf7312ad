"""Finding and locking games."""

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from bank.games.state import GameState
from bank.games.storing import games_query, states_in
from bank.refusals import NotFound
from bank.store.dialects import dialect_of, last_id_given
from bank.store.direct import Direct
from bank.store.models import Game, Seat, Status

_GAMES = games_query()
_THIS_GAME = Game.id == bindparam("game")
_WHOLE = Direct(_GAMES.where(_THIS_GAME))
_ONE_SEAT = Direct(games_query(Seat.account_id == bindparam("account")).where(_THIS_GAME))
_LOCK = select(Game.id).where(_THIS_GAME).with_for_update(key_share=True)


def find_game(session: Session, game_id: int, only_for: int | None = None) -> GameState | None:
    """With `only_for`, that account's seat is the only one read."""
    session.flush()
    query = _WHOLE if only_for is None else _ONE_SEAT
    rows = query.run(session.connection(), game=game_id, account=only_for)
    found = states_in(rows, of_every_seat=only_for is None)
    return found[0] if found else None


def get_game(session: Session, game_id: int, only_for: int | None = None) -> GameState:
    if (game := find_game(session, game_id, only_for)) is None:
        raise NotFound(
            f"There is no game {game_id}. Its table may have closed or changed its odds."
        )
    return game


def lock_game(session: Session, game_id: int, only_for: int | None = None) -> GameState:
    """Lock the game before the ledger, never after."""
    if dialect_of(session) != "sqlite":
        # Apart from the reading: joined to the lock, PostgreSQL would return the seats as they
        # were before the wait.
        session.execute(_LOCK, {"game": game_id})
    return get_game(session, game_id, only_for)


def with_every_seat(session: Session, game: GameState) -> GameState:
    return game if game.is_whole else get_game(session, game.id)


def games_with_status(session: Session, *statuses: Status) -> list[GameState]:
    """For the few live statuses only. An offer that nobody has paid into is left out."""
    query = _GAMES.where(Game.status.in_(statuses), Seat.account_id.is_not(None))
    return states_in(session.execute(query))


def unfinished_game_ids(session: Session, account_id: int) -> list[int]:
    seated = select(Seat.game_id).where(Seat.account_id == account_id, Seat.payout.is_(None))
    return sorted(session.scalars(seated))


def unfinished_games(session: Session, account_id: int) -> list[GameState]:
    return [get_game(session, game_id) for game_id in unfinished_game_ids(session, account_id)]


def was_withdrawn(session: Session, game_id: int) -> bool:
    """An offer that nobody paid into is deleted, and its number is never given again."""
    return session.get(Game, game_id) is None and 0 < game_id <= last_id_given(session, Game)


def count_games(session: Session, account_id: int) -> int:
    played = (Seat.account_id == account_id, Seat.total.is_not(None))
    return session.scalar(select(func.count()).where(*played)) or 0


def last_fee(session: Session, account_id: int) -> int | None:
    query = select(Seat.fee).where(Seat.account_id == account_id).order_by(Seat.game_id.desc())
    return session.scalar(query.limit(1))
