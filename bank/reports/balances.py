"""Where every chip was, just after a given entry."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, ScalarSelect, Text, cast, literal, select
from sqlalchemy.orm import Session

from bank.accounts.people import PLAYER_ACCOUNT
from bank.ledger import CASH, HOUSE
from bank.ledger.names import JACKPOTS
from bank.store.models import Account, Balance, JournalLeg, Table


@dataclass(frozen=True)
class Position:
    # Chips that have come in and not gone out: the cash account, seen from the other side.
    issued: int
    house: int
    # By account id; those with no chips are left out.
    players: dict[int, int]
    # The players' too, though nobody has won them yet.
    in_jackpots: int

    @property
    def with_players(self) -> int:
        return sum(self.players.values())

    @property
    def in_games(self) -> int:
        """In escrow, or held for release."""
        return self.issued - self.house - self.with_players - self.in_jackpots


def balance_as_of(account: str | ColumnElement[str], number: int) -> ScalarSelect[int]:
    legs = select(JournalLeg.balance).where(
        JournalLeg.account == account, JournalLeg.entry <= number
    )
    return legs.order_by(JournalLeg.entry.desc()).limit(1).scalar_subquery()


def balance_after(session: Session, account: str, number: int) -> int:
    return session.scalar(select(balance_as_of(account, number))) or 0


def position_after(session: Session, number: int) -> Position:
    cash, house = session.execute(
        select(balance_as_of(CASH, number), balance_as_of(HOUSE, number))
    ).one()
    theirs = balance_as_of(PLAYER_ACCOUNT, number)
    players = {
        owner: chips for owner, chips in session.execute(select(Account.id, theirs)) if chips
    }
    jackpots = select(balance_as_of(literal(JACKPOTS) + cast(Table.id, Text), number))
    in_jackpots = sum(chips or 0 for chips in session.scalars(jackpots.select_from(Table)))
    return Position(-(cash or 0), house or 0, players, in_jackpots)


def trial_balance(session: Session) -> dict[str, int]:
    """Every account that is not at zero. In sound books they sum to nothing."""
    return {
        row.account: row.chips for row in session.execute(select(Balance.account, Balance.chips))
    }
