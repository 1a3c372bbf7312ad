"""Finding and locking games."""

from typing import Any

import orjson
from sqlalchemy import Executable, bindparam, select, update
from sqlalchemy.orm import Session, joinedload, lazyload, selectinload
from sqlalchemy.orm.attributes import set_committed_value

from bank.ledger import player_account
from bank.ledger.journal import Filter, read_page
from bank.refusals import GameNotOver, GameOver, NotFound, NotSeated, TablePaused
from bank.store.models import Account, Game, OddsVersion, Record, Seat, Status, Table

_GAMES = select(Game).options(
    joinedload(Game.table, innerjoin=True), joinedload(Game.odds_version, innerjoin=True)
)
_LIST = _GAMES.options(selectinload(Game.seats))
# One statement, so that the game and its seats are of the same moment. The rows are linked by
# hand, since the ORM plans joined loading afresh for every query, and every move runs this one.
_READ = (
    select(Game, Table, OddsVersion, Seat, Account)
    .select_from(Game)
    .join(Table, Table.id == Game.table_id)
    .join(OddsVersion, OddsVersion.id == Game.odds_id)
    .outerjoin(Seat, Seat.game_id == Game.id)
    .outerjoin(Account, Account.id == Seat.account_id)
    .options(lazyload(Table.odds_version), lazyload(Seat.account))
    .where(Game.id == bindparam("id"))
)
# Whatever a session read of a game before it held the lock may be stale.
_READ_AFRESH = _READ.execution_options(populate_existing=True)
_LOCK = select(Game.id).where(Game.id == bindparam("id")).with_for_update(key_share=True)
_SAVE_GAME = update(Game).where(Game.id == bindparam("game"))
_SAVE_SEAT = update(Seat).where(
    Seat.game_id == bindparam("game"), Seat.account_id == bindparam("account")
)


def get_game(session: Session, game_id: int) -> Game:
    return _read(session, _READ, game_id)


def lock_game(session: Session, game_id: int) -> Game:
    """Lock the game before the ledger, never after."""
    if session.get_bind().dialect.name != "sqlite":
        # Apart from the reading: joined to the lock, PostgreSQL would return the seats as they
        # were before the wait.
        session.execute(_LOCK, {"id": game_id})
    return _read(session, _READ_AFRESH, game_id)


def save_moves(session: Session, game: Game) -> None:
    """Stores what moves change, and lets go of the game. The ORM would do the same at commit,
    but in a third of a whole request's time."""
    changed = session.dirty
    seats = [
        {name: getattr(seat, name) for name in ("moves", "frames", "deadline")}
        | {"game": game.id, "account": seat.account_id}
        for seat in game.seats
        if seat in changed
    ]
    connection = session.connection()
    connection.execute(_SAVE_SEAT, seats)
    connection.execute(
        _SAVE_GAME, {"game": game.id, "version": game.version, "deadline": game.deadline}
    )
    session.expunge(game)


def _read(session: Session, query: Executable, game_id: int) -> Game:
    rows = session.execute(query, {"id": game_id}).all()
    if not rows:
        raise NotFound(
            f"There is no game {game_id}. Its table may have closed or changed its odds."
        )
    game, table, odds_version = rows[0][:3]
    seated = sorted(
        ((seat, account) for *_, seat, account in rows if seat), key=lambda row: row[0].number
    )
    for seat, account in seated:
        set_committed_value(seat, "account", account)
    set_committed_value(game, "seats", [seat for seat, _ in seated])
    set_committed_value(game, "table", table)
    set_committed_value(game, "odds_version", odds_version)
    return _linked(game)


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
