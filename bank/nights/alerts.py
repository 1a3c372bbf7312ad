"""Anything stuck, for the banker's view."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from babel.dates import format_timedelta
from sqlalchemy.orm import Session

from bank.games.entering import GATHERING_LAPSES
from bank.games.state import SILENCE, GameState
from bank.ledger.journal import time_of
from bank.ledger.wrong_clock import open_steps
from bank.store.models import ClockStep, DeskRequest, Night, Status, Table

PATIENCE = timedelta(minutes=10)
LONGEST_NIGHT = timedelta(hours=20)
# A club that meets monthly is never asked about its clock.
USUAL_GAP = timedelta(days=40)


class Alert(NamedTuple):
    words: str
    game_id: int | None = None


class ClockDoubt(NamedTuple):
    now: datetime
    # When it went back, unless the banker has answered for that.
    step: ClockStep | None
    # Since the last night closed, if that is unusually many and tonight has not begun.
    days_idle: int | None


def clock_doubt(session: Session, night: Night, now: datetime) -> ClockDoubt:
    step = next((step for step in open_steps(session) if not step.is_answered), None)
    idle = now - (time_of(session, night.after_entry or 1) or now)
    return ClockDoubt(now, step, idle.days if idle > USUAL_GAP and not night.began_at else None)


def alerts(
    night: Night,
    tables: list[Table],
    running: list[GameState],
    queue: list[DeskRequest],
    bankroll: int,
    now: datetime,
) -> Iterator[Alert]:
    for game in running:
        is_gathering = game.status is Status.GATHERING
        if game.deadline and (is_gathering or game.table.turn_seconds is None):
            quiet = now - (game.deadline - (GATHERING_LAPSES if is_gathering else SILENCE))
            if quiet > PATIENCE:
                # A threshold of 2 keeps "90 minutes" from being rounded to hours.
                so_long = format_timedelta(quiet, threshold=2, locale="en")
                yield Alert(f"Nothing has happened in game {game.id} for {so_long}.", game.id)
    for table in tables:
        odds = table.odds_version.odds
        if table.is_open and bankroll < odds.terms.added:
            yield Alert(f"The bankroll cannot cover what the house adds to a pot at {table.name}.")
        elif table.is_open and not odds.largest_fee_covered(bankroll):
            yield Alert(f"The bankroll cannot cover even the smallest fee at {table.name}.")
    if queue and now - queue[0].asked_at > PATIENCE:
        yield Alert(f"{queue[0].account.name} has waited more than ten minutes for the desk.")
    if night.began_at and now - night.began_at > LONGEST_NIGHT:
        yield Alert("The last night was never closed, so its games still count as tonight's.")
