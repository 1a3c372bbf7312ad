"""The two ways in which a game ends. Each is one entry that leaves its escrow at zero."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.fairness import canonical, sha256_hex, with_jackpot_held, write_record
from bank.games.jackpot_shares import jackpot_data, jackpot_held, settling_legs, winners_of
from bank.games.positions import facts_of
from bank.games.state import GameState, SeatState
from bank.games.storing import lock_game, save
from bank.games.tallies import count_game, count_in_seasons, tonight
from bank.ledger import HOUSE, Draft, EntryKind, Leg, escrow_account, held_account, player_account
from bank.store.models import Hold, Status, StoredRecord
from bank.store.text import require_reason
from bank.tables.state import touch_room
from bank.words import _

# The bank's own reasons. The journal stores their English.
NEVER_STARTED = _("Nobody started the game, so it lapsed.")
NO_FRAMES = _("Nobody entered a frame for a day.")
ODDS_CHANGED = _("Everyone had left, and the odds have changed.")
NIGHT_CLOSED = _("The night closed before it started.")
RESTORED = _("The bank was restored from a backup.")
CHIPS_TAKEN_BACK = _("A second lot of starting chips, taken back")
_OWN_REASONS: dict[str, str] = {
    each: each
    for each in (NEVER_STARTED, NO_FRAMES, ODDS_CHANGED, NIGHT_CLOSED, RESTORED, CHIPS_TAKEN_BACK)
}


def reason_words(note: str) -> str:
    """A stored reason, which a page can translate if the bank wrote it and not a person."""
    return _OWN_REASONS.get(note, note)


def settle(session: Session, game: GameState, actor_id: int | None, now: datetime) -> GameState:
    record, limit = write_record(facts_of(game)), game.odds.approve_over
    # Under the ledger's lock, so that the game falls in the same night as its entry.
    books = ledger.lock(session, now)
    night = tonight(session)
    record = with_jackpot_held(record, game.odds, jackpot_held(books, game))
    seats = [
        seat._replace(
            total=result["total"],
            payout=result["payout"],
            hold=Hold.WAITING if limit is not None and result["payout"] > limit else None,
            night=night.id,
            won=result["payout"] - seat.fee,
            played_low=game.odds.terms.lowest_wins,
        )
        for seat, result in zip(game.seats, record["seats"], strict=True)
    ]
    status = Status.HELD if any(seat.hold for seat in seats) else Status.SETTLED
    ended = save(session, game, _ended(game, seats, status, now))
    _pay_out(session, ended, record, actor_id, now)
    count_game(session, night, ended, record)
    count_in_seasons(session, ended)
    if winners_of(game.odds, record):
        touch_room(session)
    return ended


def void_game(
    session: Session, game_id: int, reason: str, actor: Person, now: datetime
) -> GameState:
    actor.require(Role.BANKER)
    reason = require_reason(reason)
    game = lock_game(session, game_id)
    game.require_unfinished()
    return refund(session, game, reason, actor.id, now)


def refund(
    session: Session, game: GameState, reason: str, actor_id: int | None, now: datetime
) -> GameState:
    record = write_record(facts_of(game), void=True)
    seats = [seat._replace(payout=seat.fee, has_news=True) for seat in game.seats]
    ended = save(session, game, _ended(game, seats, Status.VOID, now))
    _pay_out(session, ended, record, actor_id, now, reason)
    if game.status is Status.GATHERING:
        touch_room(session)
    return ended


def _ended(game: GameState, seats: list[SeatState], status: Status, now: datetime) -> GameState:
    stopped = game.with_seats(*(seat._replace(deadline=None) for seat in seats))
    return replace(stopped, status=status, ended_at=now, deadline=None)


def _pay_out(
    session: Session,
    game: GameState,
    record: Mapping[str, Any],
    actor_id: int | None,
    now: datetime,
    reason: str | None = None,
) -> None:
    paid = []
    for seat in game.seats:
        payout = seat.payout or 0
        paid.append(Leg(player_account(seat.account_id), 0 if seat.hold else payout))
        if seat.hold:
            paid.append(Leg(held_account(game.id, seat.account_id), payout))
    paid += settling_legs(game, record)
    body = canonical(record)
    books = ledger.lock(session, now)
    escrow = books.balance(escrow_account(game.id))
    left_over = escrow - sum(leg.amount for leg in paid)
    draft = Draft(
        EntryKind.VOID if game.status is Status.VOID else EntryKind.SETTLEMENT,
        [Leg(escrow_account(game.id), -escrow), *paid, Leg(HOUSE, left_over)],
        {"game": game.id, "table": game.table.id, "odds": game.odds_id, "record": sha256_hex(body)}
        | ({"entered_by": record["entered_by"]} if game.uses_real_dice else {})
        | jackpot_data(game.odds, record),
        reason,
    )
    entry = books.post(draft, actor_id)
    session.add(StoredRecord(entry=entry.number, game_id=game.id, body=body.decode()))
