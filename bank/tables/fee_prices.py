"""What a sheet may cost the house at one fee, stored so that no settlement runs the solver."""

from typing import Any

from sqlalchemy.orm import Session

from bank.odds import Odds
from bank.odds.solver import best_outlook, score_play_outlook
from bank.store.dialects import dialect_of, upsert
from bank.store.models import FeePrice, OddsPrice


def price_if_new(session: Session, odds_id: int, odds: Odds, fee: int) -> dict[str, Any] | None:
    """The row for `keep_price`, if one is needed. This solves, so call it before the ledger's
    lock."""
    if not _is_priced_by_fee(odds) or session.get(FeePrice, (odds_id, fee)) is not None:
        return None
    if (best := best_outlook(odds, fee)) is None:
        return None
    return {
        "odds_id": odds_id,
        "fee": fee,
        "best": best.costs(fee),
        "score_play": score_play_outlook(odds, fee).costs(fee),
    }


def price_ahead(session: Session, odds_id: int, odds: Odds, fee: int | None) -> None:
    """Call while only reading. The solver remembers its work, so the transaction that takes this
    fee, or refuses it, holds nobody up."""
    if fee is not None and odds.min_fee <= fee <= odds.max_fee:
        price_if_new(session, odds_id, odds, fee)


def keep_price(session: Session, row: dict[str, Any]) -> None:
    """Call under the ledger's lock, so that two first payers never wait for each other here."""
    session.execute(upsert(dialect_of(session), FeePrice).on_conflict_do_nothing(), row)


def best_play_costs(
    session: Session, odds_id: int, odds: Odds, fee: int
) -> list[tuple[int, float]]:
    """Each with its chance, at a fee that has been paid. A pot has none."""
    if _is_priced_by_fee(odds):
        return session.get_one(FeePrice, (odds_id, fee)).best
    return session.get_one(OddsPrice, odds_id).at_fee(fee)


def _is_priced_by_fee(odds: Odds) -> bool:
    return odds.terms.depends_on_fee and not odds.terms.is_among_players
