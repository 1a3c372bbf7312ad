"""Finished games: one player's, their personal bests, and the club's records.

Games played for a low total have no part in them, nor has a win that is held or declined.
"""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, ScalarSelect, Text, case, cast, func, select, tuple_
from sqlalchemy.orm import Session, aliased

from bank.games.storing import stored_sheet
from bank.ledger import EntryKind
from bank.ledger.journal import last_before
from bank.rules import Sheet
from bank.store.models import Account, Game, Hold, JournalEntry, OddsVersion, Seat, Table
from bank.store.models.games import parsed_odds

# A seat in a voided game never gets a total.
_IS_FINISHED = Seat.total.is_not(None)
_FRAMES = cast(Seat.frames, Text)
_MADE_H = func.replace(_FRAMES, " ", "").contains('["H",1]')

# Good play averages 67. In a new bank almost any total beats the last, so none below this is
# called a record, or cheered before the whole room.
GREAT_TOTAL = 90


class Career(NamedTuple):
    games: int
    # Low games, and held or declined wins, stay out of these two. None if that leaves none.
    best: int | None
    average: float | None
    hooligans: int


def career_of(session: Session, account_id: int) -> Career:
    high = case((~Seat.played_low & Seat.stands(), Seat.total))
    figures = select(
        func.count(), func.max(high), func.avg(high), func.count(case((_MADE_H & Seat.stands(), 1)))
    )
    theirs = figures.where(Seat.account_id == account_id, _IS_FINISHED)
    games, best, average, hooligans = session.execute(theirs).one()
    return Career(games, best, None if average is None else float(average), hooligans)


def recent_totals(session: Session, account_id: int, most: int) -> list[int]:
    """Oldest first, of the games that count towards the average."""
    theirs = select(Seat.total).where(
        Seat.account_id == account_id, _IS_FINISHED, ~Seat.played_low, Seat.stands()
    )
    latest = session.scalars(theirs.order_by(Seat.game_id.desc()).limit(most)).all()
    return [total or 0 for total in reversed(latest)]


class PastGame(NamedTuple):
    id: int
    ended_at: datetime
    table_id: int
    table_name: str
    played_low: bool
    fee: int
    # For a declined win, the fee that was returned.
    payout: int
    hold: Hold | None
    sheet: Sheet


class PastGames(NamedTuple):
    games: list[PastGame]
    # Pass this as `before` for the next page; None on the last.
    older: int | None


def past_games(session: Session, account_id: int, before: int | None, size: int) -> PastGames:
    """Newest first."""
    query = (
        select(Seat.game_id, Game.ended_at, Table.id, Table.name, Seat.played_low)
        .add_columns(Seat.fee, Seat.fee + Seat.won, Seat.hold, OddsVersion.document, _FRAMES)
        .select_from(Seat)
        .join(Game, Game.id == Seat.game_id)
        .join(Table, Table.id == Game.table_id)
        .join(OddsVersion, OddsVersion.id == Game.odds_id)
        .where(Seat.account_id == account_id, _IS_FINISHED)
    )
    if before is not None:
        query = query.where(Seat.game_id < before)
    rows = session.execute(query.order_by(Seat.game_id.desc()).limit(size + 1)).all()
    games = [
        PastGame._make([*plain, stored_sheet(parsed_odds(document).rules, frames)])
        for *plain, document, frames in rows[:size]
    ]
    return PastGames(games, games[-1].id if len(rows) > size else None)


_Other, _OtherGame = aliased(Seat), aliased(Game)


class NewBest(NamedTuple):
    game_id: int
    at: datetime
    account: int
    name: str
    total: int
    # The club's record if that fell, and otherwise their own best.
    beaten: int
    is_club_record: bool


def _best_before(*among: ColumnElement[bool]) -> ScalarSelect[int | None]:
    return (
        select(_Other.total)
        .join(_OtherGame, _OtherGame.id == _Other.game_id)
        .where(~_Other.played_low, _Other.stands(), _Other.total.is_not(None), *among)
        .where(tuple_(_OtherGame.ended_at, _OtherGame.id) < tuple_(Game.ended_at, Game.id))
        .order_by(_Other.total.desc())
        .limit(1)
        .correlate(Seat, Game)
        .scalar_subquery()
    )


_TOP_OF_ITS_GAME = select(func.max(_Other.total)).where(
    _Other.game_id == Seat.game_id, _Other.stands()
)
_CONTENDERS = (
    select(Game.id, Game.ended_at, Account.id, Account.name, Seat.total, Seat.played_low)
    .add_columns(_best_before(_Other.account_id == Seat.account_id), _best_before())
    .add_columns(_TOP_OF_ITS_GAME.correlate(Seat).scalar_subquery())
    .select_from(Seat)
    .join(Game, Game.id == Seat.game_id)
    .join(Account, Account.id == Seat.account_id)
    .where(Seat.stands())
    .order_by(Game.ended_at, Game.id, Seat.number)
)


def bests_in_game(session: Session, game_id: int, accounts: Collection[int]) -> list[NewBest]:
    return _new_bests(session, Seat.game_id == game_id, Seat.account_id.in_(accounts))


def best_since(session: Session, since: datetime, until: datetime) -> NewBest | None:
    """For the room to cheer: a club record before a personal best, and then the highest."""
    settled = select(JournalEntry.game_id).where(
        JournalEntry.kind == EntryKind.SETTLEMENT, JournalEntry.number > last_before(session, since)
    )
    found = _new_bests(
        session, Seat.game_id.in_(settled), Game.ended_at > since, Game.ended_at <= until
    )
    great = [best for best in found if best.total >= GREAT_TOTAL]
    return max(great, key=lambda best: (best.is_club_record, best.total), default=None)


def _new_bests(session: Session, *chosen: ColumnElement[bool]) -> list[NewBest]:
    """A total must beat an earlier one, so a first game is no best and a tie is no record."""
    found = []
    for *whose, total, played_low, own, clubs, top in session.execute(_CONTENDERS.where(*chosen)):
        if total is None or played_low:
            continue
        is_club_record = clubs is not None and clubs < total == top and total >= GREAT_TOTAL
        beaten = clubs if is_club_record else own
        if beaten is not None and beaten < total:
            found.append(NewBest._make([*whose, total, beaten, is_club_record]))
    return found


class ClubRecord(NamedTuple):
    name: str
    total: int


def club_record(session: Session) -> ClubRecord | None:
    """It belongs to whoever made it first."""
    totals = select(_Other.total).where(
        ~_Other.played_low, _Other.stands(), _Other.total.is_not(None)
    )
    highest = totals.order_by(_Other.total.desc()).limit(1).scalar_subquery()
    query = (
        select(Account.name, Seat.total)
        .select_from(Seat)
        .join(Account, Account.id == Seat.account_id)
        .join(Game, Game.id == Seat.game_id)
        .where(~Seat.played_low, Seat.stands(), Seat.total == highest)
        .order_by(Game.ended_at, Game.id, Seat.number)
    )
    found = session.execute(query.limit(1)).first()
    return ClubRecord._make(found) if found else None
