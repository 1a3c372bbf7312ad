"""Large payouts wait for the banker, whose rulings each player is then told of."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.shortfalls import require_chips_back
from bank.games.jackpot_shares import returned_if_declined
from bank.games.records import read_latest_entry, read_record
from bank.games.state import GameState, SeatState
from bank.games.storing import lock_game, save
from bank.games.tallies import count_in_seasons, tonight
from bank.ledger import (
    HOUSE,
    Draft,
    Entry,
    EntryKind,
    Leg,
    held_account,
    jackpot_account,
    player_account,
)
from bank.refusals import NothingHeld, NoWinToDecline
from bank.store.models import Hold, Seat, Status
from bank.store.text import require_reason
from bank.tables.state import touch_room


def release(
    session: Session, game_id: int, actor: Person, now: datetime, account_id: int | None = None
) -> GameState:
    """One player's payout, or else every one that waits in the game."""
    actor.require(Role.BANKER)
    game = lock_game(session, game_id)
    for seat in _waiting(game, account_id):
        game = _decide(session, game, seat, Hold.RELEASED, None, actor, now)
    return game


def decline(
    session: Session, game_id: int, account_id: int, reason: str, actor: Person, now: datetime
) -> GameState:
    """The player gets their fee back, a jackpot its own chips, and the house the rest."""
    actor.require(Role.BANKER)
    reason = require_reason(reason)
    game = lock_game(session, game_id)
    seat = require_declinable(game, account_id)
    return _decide(session, game, seat, Hold.DECLINED, reason, actor, now)


def require_declinable(game: GameState, account_id: int) -> SeatState:
    (seat,) = _waiting(game, account_id)
    if (seat.payout or 0) <= seat.fee:
        raise NoWinToDecline(
            f"A payout of {seat.payout:,} is no more than the fee of {seat.fee:,}, "
            "so there is no win to decline. Release it."
        )
    return seat


def back_to_jackpot(session: Session, game: GameState, seat: SeatState) -> int:
    """How much of this win would return to the table's jackpot if it were declined."""
    if game.odds.terms.jackpot is None:
        return 0
    return returned_if_declined(game, seat, read_record(session, game.id))


def _waiting(game: GameState, account_id: int | None = None) -> list[SeatState]:
    named = None if account_id is None else game.seat_of(account_id)
    if named and named.hold in (Hold.RELEASED, Hold.DECLINED):
        raise NothingHeld(f"That payout is not waiting for the banker: it was {named.hold}.")
    seats = [
        seat
        for seat in game.seats
        if seat.hold is Hold.WAITING and account_id in (None, seat.account_id)
    ]
    if not seats:
        raise NothingHeld("That payout is not waiting for the banker.")
    return seats


def _decide(
    session: Session,
    game: GameState,
    seat: SeatState,
    outcome: Hold,
    reason: str | None,
    actor: Person,
    now: datetime,
) -> GameState:
    books = ledger.lock(session, now)
    holding = held_account(game.id, seat.account_id)
    held = books.balance(holding)
    paid = held if outcome is Hold.RELEASED else seat.fee
    legs = [Leg(holding, -held), Leg(player_account(seat.account_id), paid)]
    if outcome is Hold.DECLINED:
        if returned := back_to_jackpot(session, game, seat):
            legs.append(Leg(jackpot_account(game.table.id), returned))
            touch_room(session)
        legs.append(Leg(HOUSE, held - paid - returned))
        require_chips_back(session, legs)
        tonight(session).payouts -= held - paid - returned
    kind = EntryKind.RELEASE if outcome is Hold.RELEASED else EntryKind.DECLINE
    about = {"game": game.id, "table": game.table.id, "player": seat.account_id}
    books.post(Draft(kind, legs, about, reason), actor.id)
    decided = game.with_seats(seat._replace(hold=outcome, won=paid - seat.fee, has_news=True))
    if all(other.hold is not Hold.WAITING for other in decided.seats):
        decided = replace(decided, status=Status.SETTLED)
    decided = save(session, game, decided)
    count_in_seasons(session, decided)
    return decided


MOST_TOLD_AT_ONCE = 3


class Notice(NamedTuple):
    game_id: int
    fee: int
    payout: int | None
    # A void, a release, a decline or a correction.
    entry: Entry


_UNHEARD = (
    select(Seat.game_id, Seat.fee, Seat.payout)
    .where(Seat.account_id == bindparam("account"), Seat.has_news)
    .order_by(Seat.game_id.desc())
    .limit(MOST_TOLD_AT_ONCE)
)


def unheard_notices(session: Session, account_id: int) -> list[Notice]:
    rows = session.execute(_UNHEARD, {"account": account_id}).all()
    return [
        Notice(game_id, fee, payout, read_latest_entry(session, game_id, account_id))
        for game_id, fee, payout in rows
    ]


def mark_heard(session: Session, game_id: int, account_id: int) -> None:
    theirs = update(Seat).where(Seat.game_id == game_id, Seat.account_id == account_id)
    session.execute(theirs.values(has_news=False))
