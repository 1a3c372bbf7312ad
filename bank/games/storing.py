"""Between rows and snapshots: finding, locking and saving games."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import orjson
from sqlalchemy import (
    ColumnElement,
    Select,
    Text,
    and_,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.orm import Session

from bank.games.state import GameState, MadeMove, Mover, ScoredFrame, SeatState
from bank.refusals import NotFound
from bank.rules import FrameResult, HouseRules, Point, Sheet
from bank.store.models import Account, Game, OddsVersion, Seat, Status, Table
from bank.store.models.games import parsed_odds
from bank.store.statements import PreparedStatement, Row, dialect_of, last_id_given
from bank.tables.state import TABLE_COLUMNS, TableState
from bank.words import _

# The fields that are stored just as they are, each in the column of its name.
_PLAIN_IN_GAME = (
    *("id", "odds_id", "status", "dice", "offered_to", "server_seed", "mix", "frames_played"),
    *("version", "ended_at", "deadline", "rematch_by", "rematch_at", "rematch_game_id"),
    "invite_code",
)
_PLAIN_IN_SEAT = SeatState._fields[SeatState._fields.index("number") :]

_OF_THE_GAME = [
    *(getattr(Game, name) for name in _PLAIN_IN_GAME),
    OddsVersion.document,
    # As text, since they come again with each seat's row and need parsing only once.
    *(cast(column, Text) for column in (Game.order, Game.bank_frames, Game.scored)),
    *TABLE_COLUMNS,
]
_OF_A_SEAT = [
    *(Seat.account_id, Account.name, Account.has_more_time),
    *(cast(Seat.frames, Text), cast(Seat.moves, Text)),
    *(getattr(Seat, name) for name in _PLAIN_IN_SEAT),
]


def games_query(*of_seats: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    """A row for each seat, or one for a game with none. `states_in` reads them."""
    return (
        select(*_OF_THE_GAME, *_OF_A_SEAT)
        .select_from(Game)
        .join(OddsVersion, OddsVersion.id == Game.odds_id)
        .join(Table, Table.id == Game.table_id)
        .outerjoin(Seat, and_(Seat.game_id == Game.id, *of_seats))
        .outerjoin(Account, Account.id == Seat.account_id)
    )


def states_in(rows: Iterable[Row], *, of_every_seat: bool = True) -> list[GameState]:
    """In the order of their ids."""
    by_game = groupby(sorted(rows, key=itemgetter(0)), key=itemgetter(0))
    return [_state(list(its_rows), of_every_seat) for _game_id, its_rows in by_game]


def _state(rows: list[Row], of_every_seat: bool) -> GameState:
    plain = dict(zip(_PLAIN_IN_GAME, rows[0], strict=False))
    document, order, bank_frames, scored, *table = rows[0][len(plain) : len(_OF_THE_GAME)]
    order, scored = orjson.loads(order), orjson.loads(scored)
    odds, cells = parsed_odds(document), (row[len(_OF_THE_GAME) :] for row in rows)
    seats = [_seat(odds.rules, *each) for each in cells if each[0] is not None]
    return GameState(
        **plain,
        table=TableState(*table),
        odds=odds,
        odds_document=document,
        order=tuple(order),
        bank_sheet=stored_sheet(odds.rules, bank_frames),
        scored=tuple(ScoredFrame(*frame) for frame in scored),
        seats_read=tuple(sorted(seats, key=lambda seat: seat.number)),
        is_whole=of_every_seat or 0 < len(order) == len(seats),
    )


def _seat(
    rules: HouseRules,
    account_id: int,
    name: str,
    has_more_time: bool,
    frames: str,
    moves: str,
    *plain: Any,
) -> SeatState:
    sheet = stored_sheet(rules, frames)
    return SeatState(account_id, name, has_more_time, sheet, _moves(moves), *plain)


# A hundred phones read a crowd's hundred seats, and few have changed since the last did.
@lru_cache(maxsize=1024)
def _moves(stored: str) -> tuple[MadeMove, ...]:
    return tuple(MadeMove(tick, move, Mover(by)) for tick, move, by in orjson.loads(stored))


@lru_cache(maxsize=1024)
def stored_sheet(rules: HouseRules, stored: str) -> Sheet:
    frames = orjson.loads(stored)
    return Sheet(rules, tuple(FrameResult(Point(point), count) for point, count in frames))


def _game_row(game: GameState) -> dict[str, Any]:
    row = {name: getattr(game, name) for name in _PLAIN_IN_GAME}
    return row | {
        "order": list(game.order),
        "bank_frames": _lists(game.bank_sheet.frames),
        "scored": _lists(game.scored),
    }


def _seat_row(seat: SeatState) -> dict[str, Any]:
    row = {name: getattr(seat, name) for name in _PLAIN_IN_SEAT}
    return row | {"frames": _lists(seat.sheet.frames), "moves": _lists(seat.moves)}


def _lists(tuples: Iterable[Sequence[Any]]) -> list[list[Any]]:
    return [list(each) for each in tuples]


def save(session: Session, game: GameState, changed: GameState) -> GameState:
    """The one place that stores a game and marks its change. `game` must be as it is stored now,
    which only its lock can promise: a change to a stale snapshot is an error, and is never lost."""
    if changed == game:
        return game
    changed = replace(changed, version=max(changed.version, game.version + 1))
    values, connection = _changes(_game_row(game), _game_row(changed)), session.connection()
    if not _updating_game(*values).run(connection, game=game.id, read=game.version, **values):
        raise RuntimeError(f"Game {game.id} has changed since it was read.")
    gone = {seat.account_id: seat for seat in game.seats_read}
    for seat in changed.seats_read:
        which = {"game": game.id, "account": seat.account_id}
        if (before := gone.pop(seat.account_id, None)) is None:
            new = {"game_id": game.id, "account_id": seat.account_id}
            session.execute(insert(Seat), _seat_row(seat) | new)
        elif seat != before and (values := _changes(_seat_row(before), _seat_row(seat))):
            _updating_seat(*values).run(connection, **which, **values)
    if gone:
        session.execute(delete(Seat).where(Seat.game_id == game.id, Seat.account_id.in_(gone)))
    return changed


def _changes(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """SQLite rewrites the indexes of every column that an UPDATE names, changed or not."""
    return {f"new_{name}": value for name, value in after.items() if value != before[name]}


def _assignments(model: type[Game | Seat], names: tuple[str, ...]) -> dict[Any, Any]:
    return {getattr(model, name.removeprefix("new_")): bindparam(name) for name in names}


@cache
def _updating_game(*names: str) -> PreparedStatement:
    as_read = update(Game).where(Game.id == bindparam("game"), Game.version == bindparam("read"))
    return PreparedStatement(as_read.values(_assignments(Game, names)).returning(Game.id))


@cache
def _updating_seat(*names: str) -> PreparedStatement:
    theirs = (Seat.game_id == bindparam("game"), Seat.account_id == bindparam("account"))
    return PreparedStatement(update(Seat).where(*theirs).values(_assignments(Seat, names)))


_GAMES = games_query()
_THIS_GAME = Game.id == bindparam("game")
_WHOLE = PreparedStatement(_GAMES.where(_THIS_GAME))
_ONE_SEAT = PreparedStatement(
    games_query(Seat.account_id == bindparam("account")).where(_THIS_GAME)
)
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
            _(
                "There is no game %(number)s. Its table may have closed or changed its odds.",
                number=str(game_id),
            )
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


class GameToWatch(NamedTuple):
    id: int
    table: str
    players: int
    # The ends of its players' names, in alphabetical order.
    first_name: str
    last_name: str


def games_to_watch(session: Session, viewer_id: int, most: int | None = None) -> list[GameToWatch]:
    """Other people's running games, the largest and then the newest first. Friends are left to
    themselves."""
    names = func.min(Account.name), func.max(Account.name)
    query = (
        select(Game.id, Table.name, func.count(), *names)
        .select_from(Game)
        .join(Table, Table.id == Game.table_id)
        .join(Seat, Seat.game_id == Game.id)
        .join(Account, Account.id == Seat.account_id)
        .where(Game.status == Status.PLAYING, Game.invite_code.is_(None))
        .group_by(Game.id, Table.name)
        .having(func.count().filter(Seat.account_id == viewer_id) == 0)
        .order_by(func.count().desc(), Game.id.desc())
    )
    return list(map(GameToWatch._make, session.execute(query.limit(most))))


_UNFINISHED = select(Seat.game_id).where(
    Seat.account_id == bindparam("account"), Seat.payout.is_(None)
)


def unfinished_game_ids(session: Session, account_id: int) -> list[int]:
    return sorted(session.scalars(_UNFINISHED, {"account": account_id}))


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
