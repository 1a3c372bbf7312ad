"""What the books keep of a game: its records, and its players' entries."""

from typing import Any

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.accounts.lineage import every_id_of
from bank.games.finding import get_game
from bank.ledger import Entry, EntryKind, player_account
from bank.ledger.journal import Filter, read_page
from bank.refusals import GameNotOver, NotSeated
from bank.store.models import StoredRecord


def record_text(session: Session, game_id: int) -> str:
    """Exactly the text that the journal hashed."""
    newest = (
        select(StoredRecord.body)
        .where(StoredRecord.game_id == game_id)
        .order_by(StoredRecord.entry.desc())
    )
    body = session.scalar(newest.limit(1))
    if body is None:
        get_game(session, game_id)
        raise GameNotOver("A game's record opens when the game is over.")
    return body


def read_record(session: Session, game_id: int) -> dict[str, Any]:
    return dict(orjson.loads(record_text(session, game_id)))


def read_records(session: Session, game_id: int) -> dict[int, dict[str, Any]]:
    """By the entry that hashed each, oldest first. Only a corrected game has more than one."""
    query = select(StoredRecord.entry, StoredRecord.body).where(StoredRecord.game_id == game_id)
    return {
        entry: orjson.loads(body)
        for entry, body in session.execute(query.order_by(StoredRecord.entry))
    }


def latest_entry(session: Session, game_id: int, account_id: int) -> int:
    return read_latest_entry(session, game_id, account_id).number


def read_latest_entry(session: Session, game_id: int, account_id: int) -> Entry:
    """A player's newest entry in a game: their fee, and later their payout."""
    theirs = [Filter(player_account(each), game_id) for each in every_id_of(session, account_id)]
    if entries := [
        line.entry for each in theirs for line in read_page(session, each, size=1).lines
    ]:
        return max(entries, key=lambda entry: entry.number)
    get_game(session, game_id)
    raise NotSeated("Only a game's players have receipts for it.")


def was_paid_by(session: Session, game_id: int, account_id: int) -> bool:
    """Not so of a seat that came to this account by a merge."""
    fees = Filter(player_account(account_id), game_id, kind=EntryKind.FEE)
    return bool(read_page(session, fees, size=1).lines)
