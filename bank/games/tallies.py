"""Running totals of settled games, kept so that no page has to add up the past."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any

from sqlalchemy import Insert, select
from sqlalchemy.orm import Session

from bank.games.state import GameState
from bank.refusals import GamesStopped
from bank.store.dialects import dialect_of, upsert
from bank.store.models import Night, OddsPrice, Tally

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


def count_game(session: Session, night: Night, game: GameState, record: Mapping[str, Any]) -> None:
    night.games += 1
    shown = Counter(chain.from_iterable(throw["dice"] for throw in record.get("throws", ())))
    night.faces = [count + shown[face] for face, count in enumerate(night.faces, start=1)]
    price = session.get_one(OddsPrice, game.odds_id)
    for seat in game.seats:
        payout = seat.payout or 0
        mean, variance = price.at_fee(seat.fee) or (payout, 0.0)
        night.fees += seat.fee
        night.payouts += payout
        night.expected += mean
        night.variance += variance * _company(game)
        _add_to_tally(session, game, seat.fee, sheets=1, payout=payout)


def count_correction(session: Session, game: GameState, fee: int, difference: int) -> None:
    """The difference falls in the night in which it is booked."""
    tonight(session).payouts += difference
    _add_to_tally(session, game, fee, sheets=0, payout=difference)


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
