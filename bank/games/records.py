"""What the books keep of a game, and what a void one would have paid."""

from dataclasses import replace
from typing import Any

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.accounts.merged_accounts import every_id_of
from bank.fairness import DiceSource, LoggedMove, with_jackpot_held, write_record
from bank.games.entering import has_enough_players
from bank.games.positions import facts_of
from bank.games.state import GameState
from bank.games.storing import get_game
from bank.ledger import Entry, EntryKind, player_account
from bank.ledger.journal import Filter, read_page
from bank.odds.solver import best_move
from bank.refusals import GameNotOver, NotSeated
from bank.store.models import StoredRecord
from bank.words import _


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
        raise GameNotOver(_("A game's record opens when the game is over."))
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
    raise NotSeated(_("Only a game's players have receipts for it."))


def was_paid_by(session: Session, game_id: int, account_id: int) -> bool:
    """Not so of a seat that came to this account by a merge."""
    fees = Filter(player_account(account_id), game_id, kind=EntryKind.FEE)
    return bool(read_page(session, fees, size=1).lines)


def payouts_if_played_out(game: GameState, jackpot_held: int = 0) -> list[int] | None:
    """In seat order, on the game's own dice and as the computer plays. None if nobody can say."""
    if game.server_seed is None or not has_enough_players(game):
        return None
    facts, seats = facts_of(game), []
    source = DiceSource.of(game.server_seed, (seat.seed or "" for seat in game.seats))
    for seat, so_far in zip(game.seats, facts.seats, strict=True):
        play, moves = game.play_of(seat), list(so_far.moves)
        while play.frame:
            moves.append(
                LoggedMove(game.version, best_move(game.odds, play.frame, seat.fee), auto=True)
            )
            play = play.move(moves[-1].move, source.roll_for(seat.number))
        seats.append(so_far._replace(moves=moves))
    record = write_record(replace(facts, seats=seats, started=True))
    return [seat["payout"] for seat in with_jackpot_held(record, game.odds, jackpot_held)["seats"]]
