"""Running totals of settled games, kept so that no page has to add up the past."""

from collections import Counter
from datetime import datetime
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import Insert, select
from sqlalchemy.orm import Session

from bank.odds import Kind, Odds
from bank.odds.solver import Outlook, price
from bank.refusals import GamesStopped
from bank.store.dialects import dialect_of, upsert
from bank.store.models import Game, Night, Seat, Tally

_TONIGHT = (
    select(Night).order_by(Night.id.desc()).limit(1).execution_options(populate_existing=True)
)


def tonight(session: Session) -> Night:
    return session.scalars(_TONIGHT).one()


def admit_game(session: Session, now: datetime) -> None:
    """Call under the ledger's lock, so that no fee slips in behind a closing."""
    night = tonight(session)
    if night.is_stopped:
        raise GamesStopped("The bank is taking no new games just now.")
    night.began_at = night.began_at or now


@lru_cache(maxsize=64)
def best_play(odds: Odds) -> Outlook | None:
    """Kept apart from the solver's own cache, which typing in the lab turns over."""
    return price(odds).best


@lru_cache(maxsize=4096)
def _outlook(odds: Odds, fee: int) -> tuple[float, float] | None:
    best = best_play(odds)
    return best.at_fee(fee) if best else None


def count_game(session: Session, game: Game, record: dict[str, Any]) -> None:
    """Call under the ledger's lock, so that the game falls in the same night as its entry."""
    night = tonight(session)
    night.games += 1
    shown = Counter(chain.from_iterable(throw["dice"] for throw in record.get("throws", ())))
    night.faces = [count + shown[face] for face, count in enumerate(night.faces, start=1)]
    for seat in game.seats:
        payout = seat.payout or 0
        mean, variance = _outlook(game.odds, seat.fee) or (payout, 0.0)
        seat.night, seat.won = night.id, payout - seat.fee
        night.fees += seat.fee
        night.payouts += payout
        night.expected += mean
        night.variance += variance * _company(game)
        _add_to_tally(session, seat, sheets=1, payout=payout)


def recount_seat(session: Session, seat: Seat, total: int, payout: int) -> None:
    """For a corrected sheet. The difference falls in the night in which it is booked."""
    difference = payout - (seat.payout or 0)
    seat.total, seat.payout, seat.won = total, payout, payout - seat.fee
    tonight(session).payouts += difference
    _add_to_tally(session, seat, sheets=0, payout=difference)


def _company(game: Game) -> int:
    """Players who face one sheet of the bank's tend to win together. Counting them as moving
    wholly together overstates luck a little, and so never raises a false alarm."""
    return len(game.seats) if game.odds.kind is Kind.BEAT_THE_BANK else 1


def _add_to_tally(session: Session, seat: Seat, sheets: int, payout: int) -> None:
    key = {"odds_id": seat.game.odds_id, "fee": seat.fee, "company": _company(seat.game)}
    adding = _adding_to_tally(dialect_of(session))
    session.execute(adding, key | {"sheets": sheets, "payouts": payout})


@cache
def _adding_to_tally(dialect: str) -> Insert:
    """Built once, since that takes longer than running it, and the ledger's lock is held."""
    first = upsert(dialect, Tally)
    added = {name: first.table.c[name] + first.excluded[name] for name in ("sheets", "payouts")}
    return first.on_conflict_do_update(index_elements=["odds_id", "fee", "company"], set_=added)
