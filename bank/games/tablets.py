"""A table's tablet for its walk-ins: lending it, whose turn it is to hold it, and its moves."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from bank.accounts import DESK, Person
from bank.accounts.codes import drop_codes, new_code, subjects_of
from bank.accounts.logins import hash_of_token
from bank.games.playing import carry_on, make_move
from bank.games.state import GameState, SeatState
from bank.games.storing import get_game, lock_game, save
from bank.games.tallies import tonight
from bank.refusals import NotTheTablet, NotYourTurn, RealDice, StaleMove, WrongCode
from bank.rules import Move
from bank.store.models import Account, Game, Login, Purpose, Seat, Status, Tablet
from bank.tables.managing import lock_table
from bank.tables.state import touch_room
from bank.words import _


def issue_tablet_code(session: Session, table_id: int, actor: Person, now: datetime) -> str:
    """A tablet that is already at the table works on until the code is used."""
    actor.require(*DESK)
    table = lock_table(session, table_id)
    if table.uses_real_dice:
        raise RealDice(_("%(table)s uses real dice, so it needs no tablet.", table=table.name))
    session.add(session.get(Tablet, table_id) or Tablet(table_id=table_id))
    return new_code(session, Purpose.TABLET, table_id, now)


def tablet_awaiting(session: Session, code: str, now: datetime) -> Tablet:
    tablet = _find(session, Tablet.table_id.in_(subjects_of(session, Purpose.TABLET, code, now)))
    if tablet is None:
        raise WrongCode(_("That code has been used, or is too old. Ask the cashier for another."))
    return tablet


def claim_tablet(session: Session, code: str, now: datetime) -> str:
    """Gives the device its key, which is stored nowhere. Any earlier key stops working."""
    lock_table(session, tablet_awaiting(session, code, now).table_id)
    tablet, key = tablet_awaiting(session, code, now), secrets.token_urlsafe(24)
    if tablet.table_id not in tables_with_tablets(session):
        tablet.game_id = tablet.seat = tablet.frames = None
        _set_walk_ins_autopilot(session, tablet.table_id, False, None, now)
    tablet.key_hash, tablet.night = hash_of_token(key), tonight(session).id
    drop_codes(session, tablet.table_id, Purpose.TABLET)
    touch_room(session)
    return key


def take_back_tablet(session: Session, table_id: int, actor: Person, now: datetime) -> None:
    """The computer plays for the table's walk-ins again."""
    actor.require(*DESK)
    lock_table(session, table_id)
    if tablet := session.get(Tablet, table_id):
        session.delete(tablet)
        drop_codes(session, table_id, Purpose.TABLET)
        _set_walk_ins_autopilot(session, table_id, True, actor.id, now)
        touch_room(session)


def tables_with_tablets(session: Session) -> set[int]:
    return set(session.scalars(select(Tablet.table_id).where(Tablet.night == tonight(session).id)))


def find_tablet(session: Session, key: str) -> Tablet | None:
    is_tonights = Tablet.night == tonight(session).id
    return _find(session, Tablet.key_hash == hash_of_token(key), is_tonights)


def lock_tablet(session: Session, key: str) -> Tablet:
    """Its table's lock guards it."""
    if tablet := find_tablet(session, key):
        lock_table(session, tablet.table_id)
        tablet = find_tablet(session, key)
    if tablet is None:
        raise NotTheTablet(_("This device is not a table's tablet now, so nothing was done."))
    return tablet


def walk_ins_at(session: Session, table_id: int) -> dict[int, set[int]]:
    """By unfinished game, oldest first: the accounts that have no way to move for themselves."""
    is_signed_in = select(Login.id).where(Login.account_id == Account.id).exists()
    seated = (
        select(Seat.game_id, Seat.account_id)
        .join(Game, Game.id == Seat.game_id)
        .join(Account, Account.id == Seat.account_id)
        .where(Game.status.in_((Status.GATHERING, Status.PLAYING)), Game.table_id == table_id)
        .where(~Account.is_claimed, ~is_signed_in)
    )
    walk_ins = defaultdict(set)
    for game_id, account_id in sorted(session.execute(seated)):
        walk_ins[game_id].add(account_id)
    return dict(walk_ins)


def _set_walk_ins_autopilot(
    session: Session, table_id: int, is_on: bool, actor_id: int | None, now: datetime
) -> None:
    walk_ins = walk_ins_at(session, table_id)
    # All are locked first, since settling one locks the ledger.
    for game in [lock_game(session, game_id) for game_id in walk_ins]:
        seats = (seat for seat in game.seats if seat.account_id in walk_ins[game.id])
        changed = game.with_seats(*(seat._replace(on_autopilot=is_on) for seat in seats))
        if game.status is Status.PLAYING:
            carry_on(session, game, changed, actor_id, now)
        elif game.status is Status.GATHERING:
            save(session, game, changed)


def _find(session: Session, *conditions: ColumnElement[bool]) -> Tablet | None:
    query = select(Tablet).where(*conditions)
    return session.scalar(query.execution_options(populate_existing=True))


class Tap(NamedTuple):
    """Whom the screen showed, and how many moves they had made by then."""

    game_id: int
    seat: int
    step: int


class WalkIn(NamedTuple):
    game: GameState
    seat: SeatState

    def is_at(self, game_id: int | None, seat: int | None) -> bool:
        return (self.game.id, self.seat.number) == (game_id, seat)


@dataclass(frozen=True)
class TabletQueue:
    """The walk-ins who share a tablet. They may be in several games at its table."""

    tablet: Tablet
    walk_ins: list[WalkIn]

    @cached_property
    def waiting(self) -> list[WalkIn]:
        """Those who could move now. Whoever has played fewest frames is first."""
        ready = (each for each in self.walk_ins if each.game.is_to_move(each.seat))
        return sorted(ready, key=lambda each: len(each.seat.sheet.frames))

    @cached_property
    def holder(self) -> WalkIn | None:
        """They keep it to the end of a frame, and after that only if they are next anyway."""
        for place, each in enumerate(self.waiting):
            if each.is_at(self.tablet.game_id, self.tablet.seat):
                is_same_frame = len(each.seat.sheet.frames) == self.tablet.frames
                return each if is_same_frame or place == 0 else None
        return None


def queue_of(
    session: Session, tablet: Tablet, read: Callable[[Session, int], GameState] = get_game
) -> TabletQueue:
    walk_ins = []
    for game_id, accounts in walk_ins_at(session, tablet.table_id).items():
        game = read(session, game_id)
        seats = [game.seats[number - 1] for number in game.order] or game.seats
        walk_ins += [
            WalkIn(game, seat)
            for seat in seats
            if seat.account_id in accounts and not seat.on_autopilot
        ]
    return TabletQueue(tablet, walk_ins)


def take_tablet(session: Session, key: str, tap: Tap, now: datetime) -> None:
    """Passing it costs nobody time, so the taker's clock starts afresh too."""
    queue = queue_of(session, lock_tablet(session, key), lock_game)
    taker = _who_tapped(queue, tap)
    if taker is not queue.holder:
        _put_in_hand(queue.tablet, taker)
        _restart_clocks(session, queue.waiting, now)


def move_on_tablet(
    session: Session, key: str, tap: Tap, moves: Sequence[Move], now: datetime
) -> None:
    queue = queue_of(session, lock_tablet(session, key), lock_game)
    mover = _who_tapped(queue, tap)
    if mover is not queue.holder:
        raise NotYourTurn(_("%(name)s has not taken the tablet yet.", name=mover.seat.name))
    _put_in_hand(queue.tablet, mover)
    # The others cannot move while the tablet is in use, so their time must not run out.
    _restart_clocks(session, [each for each in queue.waiting if each is not mover], now)
    for step, move in enumerate(moves, tap.step):
        make_move(session, tap.game_id, step, move, mover.seat.player, now)


def _who_tapped(queue: TabletQueue, tap: Tap) -> WalkIn:
    for each in queue.waiting:
        if each.is_at(tap.game_id, tap.seat) and each.seat.step == tap.step:
            each.game.table.require_running()
            return each
    raise StaleMove(_("The game has moved on since then."), "step")


def _put_in_hand(tablet: Tablet, holder: WalkIn) -> None:
    tablet.game_id, tablet.seat = holder.game.id, holder.seat.number
    tablet.frames = len(holder.seat.sheet.frames)


def _restart_clocks(session: Session, walk_ins: list[WalkIn], now: datetime) -> None:
    timed = [each for each in walk_ins if each.seat.deadline]
    for game in {each.game.id: each.game for each in timed}.values():
        seats = (each.seat._replace(deadline=None) for each in timed if each.game is game)
        save(session, game, game.with_seats(*seats).with_clocks_wound(now))
