"""The two ways in which a game ends. Each is one entry that leaves its escrow at zero."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.fairness import canonical, sha256_hex, write_record
from bank.games.finding import lock_game, require_unfinished
from bank.games.positions import facts_of
from bank.games.tallies import count_game
from bank.ledger import HOUSE, Draft, EntryKind, Leg, escrow_account, held_account, player_account
from bank.store.models import Game, Hold, Record, Status
from bank.store.text import require_reason


def settle(session: Session, game: Game, actor_id: int | None, now: datetime) -> None:
    record = write_record(facts_of(game))
    limit = game.odds.approve_over
    for seat, result in zip(game.seats, record["seats"], strict=True):
        seat.total, seat.payout = result["total"], result["payout"]
        if limit is not None and result["payout"] > limit:
            seat.hold = Hold.WAITING
    game.status = Status.HELD if any(seat.hold for seat in game.seats) else Status.SETTLED
    _pay_out(session, game, record, actor_id, now)
    count_game(session, game, record)


def void_game(session: Session, game_id: int, reason: str, actor: Person, now: datetime) -> Game:
    actor.require(Role.BANKER)
    reason = require_reason(reason)
    game = lock_game(session, game_id)
    require_unfinished(game)
    refund(session, game, reason, actor.id, now)
    return game


def refund(session: Session, game: Game, reason: str, actor_id: int | None, now: datetime) -> None:
    record = write_record(facts_of(game), void=True)
    for seat in game.seats:
        seat.payout, seat.has_news = seat.fee, True
    game.status = Status.VOID
    _pay_out(session, game, record, actor_id, now, reason)


def _pay_out(
    session: Session,
    game: Game,
    record: dict[str, Any],
    actor_id: int | None,
    now: datetime,
    reason: str | None = None,
) -> None:
    game.ended_at, game.deadline = now, None
    game.version += 1
    paid = []
    for seat in game.seats:
        payout, seat.deadline = seat.payout or 0, None
        paid.append(Leg(player_account(seat.account_id), 0 if seat.hold else payout))
        if seat.hold:
            paid.append(Leg(held_account(game.id, seat.account_id), payout))
    body = canonical(record)
    session.flush()
    books = ledger.lock(session, now)
    escrow = books.balance(escrow_account(game.id))
    left_over = escrow - sum(leg.amount for leg in paid)
    draft = Draft(
        EntryKind.VOID if game.status is Status.VOID else EntryKind.SETTLEMENT,
        [Leg(escrow_account(game.id), -escrow), *paid, Leg(HOUSE, left_over)],
        {"game": game.id, "table": game.table_id, "odds": game.odds_id, "record": sha256_hex(body)}
        | ({"entered_by": record["entered_by"]} if game.is_scored else {}),
        reason,
    )
    entry = books.post(draft, actor_id)
    session.add(Record(entry=entry.number, game_id=game.id, body=body.decode()))
