"""A game read in one statement, as a copy that belongs to no session.

Every page of a game and every move starts here, and the ORM would take longer to load and track
these rows than all the rest of the request. Changing a copy stores nothing, except by `save_moves`.
"""

from sqlalchemy import bindparam, inspect, select, update
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from bank.store.direct import Copier, Direct
from bank.store.models import Account, Game, OddsVersion, Seat, Table

_SEAT, _ACCOUNT = Copier(Seat), Copier(Account)
_GAME, _GAME_ODDS = Copier(Game), Copier(OddsVersion)
_TABLE, _TABLE_ODDS = Copier(Table), Copier(OddsVersion)
_SHARED = (_GAME, _GAME_ODDS, _TABLE, _TABLE_ODDS)
_READ = Direct(
    select(*(column for part in (*_SHARED, _SEAT, _ACCOUNT) for column in part.columns))
    .select_from(_GAME.source)
    .join(_GAME.source.odds_version.of_type(_GAME_ODDS.source))
    .join(_GAME.source.table.of_type(_TABLE.source))
    .join(_TABLE.source.odds_version.of_type(_TABLE_ODDS.source))
    .outerjoin(_GAME.source.seats.of_type(_SEAT.source))
    .outerjoin(_SEAT.source.account.of_type(_ACCOUNT.source))
    .where(_GAME.source.id == bindparam("game"))
)
_FIRST_SEAT_CELL = sum(len(part.columns) for part in _SHARED)
_SAVE_GAME = Direct(
    update(Game)
    .where(Game.id == bindparam("game"))
    .values(version=bindparam("new_version"), deadline=bindparam("due"))
)
_SAVE_SEAT = Direct(
    update(Seat)
    .where(Seat.game_id == bindparam("game"), Seat.account_id == bindparam("account"))
    .values(moves=bindparam("made"), frames=bindparam("finished"), deadline=bindparam("due"))
)


def copy_game(session: Session, game_id: int) -> Game | None:
    session.flush()
    rows = _READ.run(session.connection(), game=game_id)
    if not rows:
        return None
    cells = iter(rows[0])
    game, odds_version = _GAME.take(cells), _GAME_ODDS.take(cells)
    table, offered = _TABLE.take(cells), _TABLE_ODDS.take(cells)
    seats = []
    for row in rows:
        cells = iter(row[_FIRST_SEAT_CELL:])
        seat = _SEAT.take(cells)
        if seat.game_id is not None:
            vars(seat).update(game=game, account=_ACCOUNT.take(cells))
            seats.append(seat)
    vars(table).update(odds_version=offered)
    vars(game).update(table=table, odds_version=odds_version)
    set_committed_value(game, "seats", sorted(seats, key=lambda seat: seat.number))
    return game


def save_moves(session: Session, game: Game) -> None:
    """Stores what moves change in a copy. The game must have been locked before it was read."""
    connection = session.connection()
    for seat in game.seats:
        if inspect(seat).modified:
            changes = {"made": seat.moves, "finished": seat.frames, "due": seat.deadline}
            _SAVE_SEAT.run(connection, game=game.id, account=seat.account_id, **changes)
    _SAVE_GAME.run(connection, game=game.id, new_version=game.version, due=game.deadline)
