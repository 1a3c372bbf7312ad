"""Taking back chips that may already have been spent."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from bank.ledger import CASH, Leg, balance
from bank.ledger.names import owner_of
from bank.refusals import NotEnoughChips
from bank.store.models import Account


def require_chips_back(session: Session, legs: Iterable[Leg]) -> None:
    """Says who is short and what to do. The ledger refuses these legs too, but knows no names."""
    for account, change in legs:
        if account == CASH or (has := balance(session, account)) + change >= 0:
            continue
        short = -change - has
        if owner := owner_of(account):
            who = session.get_one(Account, owner).name
            remedy = (
                f"First add {short:,} to their chips at the desk: as paid if they pay it back, "
                "or as free to let them off."
            )
        else:
            who, remedy = "The bankroll", f"First add {short:,} to it."
        raise NotEnoughChips(
            f"{who} has {has:,} chips, {short:,} short of the {-change:,} to take back. {remedy}",
            "amount",
        )
