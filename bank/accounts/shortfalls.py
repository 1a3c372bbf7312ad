"""Taking back chips that may already have been spent."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from bank.ledger import CASH, Leg, balance
from bank.ledger.names import owner_of
from bank.refusals import NotEnoughChips
from bank.store.models import Account
from bank.words import ngettext


def require_chips_back(session: Session, legs: Iterable[Leg]) -> None:
    """Says who is short and what to do. The ledger refuses these legs too, but knows no names."""
    for account, change in legs:
        if account == CASH or (has := balance(session, account)) + change >= 0:
            continue
        amounts = {"short": -change - has, "wanted": -change}
        if owner := owner_of(account):
            problem = ngettext(
                "%(name)s has %(num)s chip, %(short)s short of the %(wanted)s to take back. "
                "First add %(short)s to their chips at the desk: as paid if they pay it back, "
                "or at no charge to let them off.",
                "%(name)s has %(num)s chips, %(short)s short of the %(wanted)s to take back. "
                "First add %(short)s to their chips at the desk: as paid if they pay it back, "
                "or at no charge to let them off.",
                has,
                name=session.get_one(Account, owner).name,
                **amounts,
            )
        else:
            problem = ngettext(
                "The bankroll has %(num)s chip, %(short)s short of the %(wanted)s to take back. "
                "First add %(short)s to it.",
                "The bankroll has %(num)s chips, %(short)s short of the %(wanted)s to take back. "
                "First add %(short)s to it.",
                has,
                **amounts,
            )
        raise NotEnoughChips(problem, "amount")
