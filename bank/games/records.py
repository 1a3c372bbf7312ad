"""What the books keep of a game: its records, and its players' entries."""

from typing import Any

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.games.finding import get_game
from bank.ledger import player_account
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
    """The number of a player's newest entry in a game: their fee, and later their payout."""
    theirs = Filter(account=player_account(account_id), game=game_id)
    if lines := read_page(session, theirs, size=1).lines:
        return lines[0].entry.number
    get_game(session, game_id)
    raise NotSeated("Only a game's players have receipts for it.")
