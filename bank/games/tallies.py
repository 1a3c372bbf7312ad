"""Running totals of settled games, kept so that no page has to add up the past."""

from collections import Counter
from datetime import datetime
from functools import cache
from itertools import chain
from math import ceil

from sqlalchemy import Insert, select
from sqlalchemy.orm import Session

from bank.games.jackpot_shares import Record, payouts_as_priced, settling_legs
from bank.games.state import GameState
from bank.odds.solver import moments
from bank.refusals import GamesStopped
from bank.seasons.counting import recount_game
from bank.store.models import Night, Tally
from bank.store.statements import dialect_of, upsert
from bank.tables.publishing import best_play_costs
from bank.words import _

_TONIGHT = (
    select(Night).order_by(Night.id.desc()).limit(1).execution_options(populate_existing=True)
)


def tonight(session: Session) -> Night:
    return session.scalars(_TONIGHT).one()


def seconds_to_last_games(night: Night, now: datetime) -> int | None:
    """None if no time is set, and 0 once it has passed."""
    if night.last_games_at is None:
        return None
    return max(0, ceil((night.last_games_at - now).total_seconds()))


def require_taking_fees(night: Night, now: datetime) -> None:
    """The time's passing is not stored, so a fast clock stops fees only while it is fast."""
    if night.is_stopped:
        raise GamesStopped(_("The bank is taking no new games just now."))
    if seconds_to_last_games(night, now) == 0:
        raise GamesStopped(_("The time for last games has passed, so no new game can be paid for."))


def admit_game(session: Session, now: datetime) -> None:
    """Call under the ledger's lock, so that no fee slips in behind a closing."""
    night = tonight(session)
    require_taking_fees(night, now)
    night.began_at = night.began_at or now


def count_game(session: Session, night: Night, game: GameState, record: Record) -> None:
    night.games += 1
    shown = Counter(chain.from_iterable(throw["dice"] for throw in record.get("throws", ())))
    night.faces = [count + shown[face] for face, count in enumerate(night.faces, start=1)]
    for seat, priced in zip(game.seats, payouts_as_priced(game.odds, record), strict=True):
        costs = best_play_costs(session, game.odds_id, game.odds, seat.fee)
        mean, variance = moments(costs) if costs else (priced, 0.0)
        night.fees += seat.fee
        # Only the priced payout is put down to luck; the rest follows from the jackpot's size.
        night.expected += mean + (seat.payout or 0) - priced
        night.variance += variance * _company(game)
        night.payouts += seat.payout or 0
        _add_to_tally(session, game, seat.fee, sheets=1, payout=priced)
    for _account, into_jackpot in settling_legs(game, record):
        night.payouts += into_jackpot
        night.expected += into_jackpot


def count_correction(
    session: Session, game: GameState, was: Record, record: Record, cost: int
) -> None:
    """What it costs the house falls in the night in which it is booked."""
    tonight(session).payouts += cost
    before, after = (payouts_as_priced(game.odds, each) for each in (was, record))
    for seat, old, new in zip(game.seats, before, after, strict=True):
        _add_to_tally(session, game, seat.fee, sheets=0, payout=new - old)


def count_in_seasons(session: Session, game: GameState) -> None:
    """Call whenever a settled game's totals or winnings have been stored."""
    if (night := game.seats[0].night) and game.ended_at:
        recount_game(session, night, [seat.account_id for seat in game.seats], game.ended_at)


def _company(game: GameState) -> int:
    """Players who face one sheet of the bank's tend to win together. Counting them as moving
    wholly together overstates luck a little, and so never raises a false alarm."""
    return len(game.seats) if game.odds.terms.needs_bank_sheet else 1


def _add_to_tally(session: Session, game: GameState, fee: int, sheets: int, payout: int) -> None:
    key = {"odds_id": game.odds_id, "fee": fee, "company": _company(game)}
    adding = _adding_to_tally(dialect_of(session))
    session.execute(adding, key | {"sheets": sheets, "payouts": payout})


@cache
def _adding_to_tally(dialect: str) -> Insert:
    """Built once, since that takes longer than running it, and the ledger's lock is held."""
    first = upsert(dialect, Tally)
    added = {name: first.table.c[name] + first.excluded[name] for name in ("sheets", "payouts")}
    return first.on_conflict_do_update(index_elements=["odds_id", "fee", "company"], set_=added)
