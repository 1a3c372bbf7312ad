"""Deadlines: which have fallen due, what happens then, and what if the clock itself is wrong."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role
from bank.games.entering import GATHERING_LAPSES
from bank.games.playing import carry_on, play_out_one, with_frame_played
from bank.games.settling import NEVER_STARTED, NO_FRAMES, refund
from bank.games.state import SILENCE, Mover
from bank.games.storing import lock_game, save
from bank.ledger import EntryKind, wrong_clock
from bank.ledger.journal import DATED
from bank.seasons.counting import recount_seasons
from bank.store.models import (
    Account,
    ClockStep,
    EntryTime,
    Game,
    JournalEntry,
    Night,
    Room,
    Status,
    Table,
)
from bank.tables.state import TABLE_COLUMNS, TableState, tell_everyone, touch_room

HEARTBEAT = timedelta(seconds=2)
# With no heartbeat for this long, no server was running and nobody could have moved.
OUTAGE = timedelta(seconds=6)


def overdue_games(session: Session, now: datetime) -> list[int]:
    late = select(Game.id, Game.deadline, *TABLE_COLUMNS).join(Table).where(Game.deadline <= now)
    return [
        game_id
        for game_id, deadline, *table in session.execute(late)
        if TableState(*table).is_due(deadline, now)
    ]


def run_out(session: Session, game_id: int, now: datetime) -> bool:
    """Looks again under the game's lock, so a deadline fires once however many processes saw it.
    It plays for one seat at a time, and says whether it did anything."""
    game = lock_game(session, game_id)
    if not game.table.is_due(game.deadline, now):
        return False
    if game.status is Status.GATHERING:
        refund(session, game, NEVER_STARTED, None, now)
    elif game.uses_real_dice:
        refund(session, game, NO_FRAMES, None, now)
    elif game.table.turn_seconds is None:
        played = play_out_one(session, game, None, now)
        if not played.is_over:
            # The computer's own moves do not break the silence.
            save(session, played, replace(played, deadline=game.deadline))
    else:
        late = [
            seat
            for seat in game.to_move
            if game.table.is_due(seat.deadline, now, seat.has_more_time)
        ]
        played = with_frame_played(game, late[0], Mover.CLOCK) if late else game
        # After a pause, someone with more time falls due later than their game does.
        return carry_on(session, game, played, None, now) != game
    return True


def set_more_time(
    session: Session, game_id: int, player_id: int, is_on: bool, actor: Person, now: datetime
) -> None:
    """For this game and their later ones. Giving it starts their running turn afresh, and taking
    it away never shortens one."""
    actor.require(*DESK)
    game = lock_game(session, game_id)
    seat = game.require_seat(player_id)
    game.require_unfinished()
    if seat.has_more_time == is_on:
        return
    session.execute(update(Account).where(Account.id == player_id).values(has_more_time=is_on))
    changed = game.with_seats(seat._replace(has_more_time=is_on))
    if is_on and seat.deadline:
        unwound = seat._replace(has_more_time=True, deadline=None)
        changed = game.with_seats(unwound).with_clocks_wound(now)
    save(session, game, changed)
    tell_everyone(session)


def needs_heartbeat(session: Session, now: datetime) -> bool:
    """Only while some turn is timed or the clock has been set, so an idle bank writes nothing."""
    if _is_clock_set(session, now):
        return True
    running = select(Game.id).where(Game.deadline.is_not(None))
    last = session.scalar(select(Room.heartbeat).where(running.exists()))
    return last is not None and abs(now - last) >= HEARTBEAT


def beat(session: Session, now: datetime) -> None:
    session.execute(update(Table).where(Table.resumed_at > now + OUTAGE).values(resumed_at=now))
    silent_for = now - session.execute(select(Room.heartbeat)).scalar_one()
    is_set = _is_clock_set(session, now)
    if silent_for < -OUTAGE or (is_set and silent_for > OUTAGE):
        _renew_deadlines(session, now)
    if is_set:
        ledger.lock(session, now)
        undone = delete(ClockStep).where(ClockStep.is_undone).returning(ClockStep.after_entry)
        if after := session.scalars(undone).all():
            _date_games_afresh(session, min(after) + 1)
        touch_room(session)
    room = session.scalars(select(Room).with_for_update()).one()
    if abs(now - room.heartbeat) > OUTAGE:
        room.clocks_since = now
        room.pauses += 1
    room.heartbeat = now


def accept_clock(session: Session, newest_step: int, actor: Person, now: datetime) -> None:
    """The banker says that the clock was wrong before it went back, and is right now."""
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    for step in wrong_clock.open_steps(session):
        if step.id <= newest_step and (first := wrong_clock.accept(session, step)):
            _date_games_afresh(session, first)
    touch_room(session)


def _is_clock_set(session: Session, now: datetime) -> bool:
    undone = session.scalar(select(ClockStep.id).where(ClockStep.is_undone).limit(1))
    return undone is not None or wrong_clock.has_moved(session, now)


def _renew_deadlines(session: Session, now: datetime) -> None:
    """They were set by another clock, and may be long past or a year off."""
    running = select(Game.id).where(Game.deadline.is_not(None)).order_by(Game.id)
    for game in [lock_game(session, game_id) for game_id in session.scalars(running).all()]:
        if game.status is Status.GATHERING:
            fresh = now + GATHERING_LAPSES
        elif game.uses_real_dice or game.table.turn_seconds is None:
            fresh = now + SILENCE
        else:
            fresh = now + game.table.turn()
        timed = [
            seat._replace(deadline=now + game.table.turn(seat.has_more_time))
            for seat in game.seats
            if seat.deadline
        ]
        fresh = min((seat.deadline for seat in timed if seat.deadline), default=fresh)
        if game.deadline:
            save(session, game, replace(game.with_seats(*timed), deadline=fresh))


def _date_games_afresh(session: Session, first_entry: int) -> None:
    """Games and nights take their entries' times, and seasons are counted by those."""
    entries = select(JournalEntry.game_id, DATED).outerjoin(EntryTime)
    endings = entries.where(
        JournalEntry.number >= first_entry,
        JournalEntry.kind.in_([EntryKind.SETTLEMENT, EntryKind.VOID]),
    )
    if ended := [{"id": game, "ended_at": at} for game, at in session.execute(endings)]:
        session.execute(update(Game), ended)
    fees = entries.where(JournalEntry.kind == EntryKind.FEE).order_by(JournalEntry.number)
    touched = func.coalesce(Night.closing_entry, first_entry) >= first_entry
    for night in session.scalars(select(Night).where(touched, Night.began_at.is_not(None))):
        first_fee = fees.where(JournalEntry.number > night.after_entry).limit(1)
        night.began_at = session.execute(first_fee).one()[1]
    session.flush()
    if ended:
        recount_seasons(session)
