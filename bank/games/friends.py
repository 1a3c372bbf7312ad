"""Games among the same company: by a friend's link, or as a rematch."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bank.accounts import Person, Role
from bank.games.offers import add_guests, is_outdated, new_game, offer_game
from bank.games.state import GameState, SeatState
from bank.games.storing import find_game, get_game, lock_game, save
from bank.ledger import EntryKind, player_account
from bank.ledger.journal import Filter, read_page
from bank.ledger.wrong_clock import SLACK
from bank.refusals import GameNotOver, InvitationLapsed, NoFriendsGame, NotFound, RematchLapsed
from bank.store.models import Game, Guest, Seat, Status, Table
from bank.tables.managing import lock_table
from bank.tables.state import TableState, require_open
from bank.words import _

_CODE_BYTES = 12


def suits_friends(table: Table | TableState) -> bool:
    """Who sits at real dice is for the desk to say, and at a table by invitation, the banker."""
    return table.seats > 1 and not table.uses_real_dice and not table.is_by_invitation


def host_game(session: Session, table_id: int, host: Person, now: datetime) -> GameState:
    """A new game, unless they are already waiting for friends at this table."""
    host.require(Role.PLAYER)
    table = lock_table(session, table_id)
    theirs = select(Game.id).join(Seat).where(Seat.account_id == host.id, Seat.payout.is_(None))
    among_friends = (Game.status == Status.GATHERING, Game.invite_code.is_not(None))
    if waiting := session.scalar(theirs.where(Game.table_id == table.id, *among_friends)):
        return get_game(session, waiting)
    return game_for(session, table, host, [], now)


def game_for(
    session: Session, table: Table, host: Person, guest_ids: Iterable[int], now: datetime
) -> GameState:
    """Call under the table's lock. It takes the place of any of theirs in which nobody waits."""
    require_open(table)
    if not suits_friends(table):
        raise NoFriendsGame(_("%(table)s has no games among friends.", table=table.name))
    empty = (Game.status == Status.GATHERING, Game.table_id == table.id, Game.deadline.is_(None))
    session.execute(delete(Game).where(*empty, Game.offered_to == host.id))
    game = new_game(session, table, host.id, now, invite_code=secrets.token_urlsafe(_CODE_BYTES))
    add_guests(session, game.id, {host.id, *guest_ids})
    return game


def game_linked(session: Session, game_id: int, code: str) -> GameState:
    """A link works while someone is waiting in its game."""
    game = find_game(session, game_id)
    is_its_own = game and secrets.compare_digest((game.invite_code or "").encode(), code.encode())
    if not (game and code and is_its_own):
        raise InvitationLapsed(_("That link leads to no game. Ask your friend for it again."))
    if game.status is Status.PLAYING:
        raise InvitationLapsed(_("That game has started. Ask your friend for a link to the next."))
    if game.is_over or not game.seats:
        raise InvitationLapsed(_("That game is over. Ask your friend for a link to the next."))
    return game


def accept(session: Session, game_id: int, code: str, player: Person) -> GameState:
    """It costs nothing: a guest still has to pay for their seat."""
    player.require(Role.PLAYER)
    with suppress(NotFound):
        lock_game(session, game_id)
    game = game_linked(session, game_id, code)
    add_guests(session, game.id, [player.id])
    return game


def games_awaiting(session: Session, player: Person, gathering: list[GameState]) -> list[GameState]:
    """Those of these games in which they are a guest, and have yet to pay."""
    unpaid = {g.id: g for g in gathering if g.is_among_friends and not g.seat_of(player.id)}
    theirs = select(Guest.game_id).where(Guest.account_id == player.id, Guest.game_id.in_(unpaid))
    return [unpaid[each] for each in sorted(session.scalars(theirs))] if unpaid else []


# How long an offer stands before whoever made it has paid.
TIME_TO_PAY = timedelta(minutes=2)


class Rematch(NamedTuple):
    # In the game that is over.
    offered_by: SeatState
    game: GameState
    # None once one of the company has paid.
    lapses_in: timedelta | None


def offer_rematch(session: Session, game_id: int, player: Person, now: datetime) -> GameState:
    table = lock_table(session, get_game(session, game_id, only_for=player.id).table.id)
    # Before the offer, which may void an outdated game and so lock the ledger.
    played = lock_game(session, game_id)
    played.require_seat(player.id)
    if not played.is_over:
        raise GameNotOver(_("Finish this game before you offer a rematch."))
    standing = standing_rematch(session, played, now)
    if not played.is_among_friends:
        offered = offer_game(session, table.id, player, now)
    elif earlier := _game_offered(session, played):
        # Even if the offer has lapsed, since one of them may be about to pay for it.
        offered = earlier
    else:
        offered = game_for(session, table, player, [seat.account_id for seat in played.seats], now)
    if len(played.seats) > 1 and standing is None:
        noted = replace(played, rematch_by=player.id, rematch_at=now, rematch_game_id=offered.id)
        save(session, played, noted)
    return offered


def join_rematch(session: Session, game_id: int, now: datetime) -> GameState:
    rematch = standing_rematch(session, get_game(session, game_id), now)
    if rematch is None:
        raise RematchLapsed(_("That offer of a rematch has lapsed."))
    return rematch.game


def standing_rematch(session: Session, played: GameState, now: datetime) -> Rematch | None:
    """An offer stands while any of the company waits in the game, or while its maker is about to
    and no stranger does."""
    offered_by, game = played.seat_of(played.rematch_by), _game_offered(session, played)
    if not (offered_by and played.rematch_at and game):
        return None
    for seat in (offered_by, *played.seats):
        if game.seat_of(seat.account_id):
            return Rematch(seat, game, None)
    lapses_in = played.rematch_at + TIME_TO_PAY - now
    if game.seats or not timedelta(0) < lapses_in <= TIME_TO_PAY + SLACK:
        return None
    leaving = Filter(player_account(offered_by.account_id), game.id, kind=EntryKind.LEAVE)
    has_left = any(
        line.entry.dated >= played.rematch_at for line in read_page(session, leaving).lines
    )
    return None if has_left else Rematch(offered_by, game, lapses_in)


def _game_offered(session: Session, played: GameState) -> GameState | None:
    """While it can still be entered."""
    game = find_game(session, played.rematch_game_id) if played.rematch_game_id else None
    return game if game and game.status is Status.GATHERING and not is_outdated(game) else None
