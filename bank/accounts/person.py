"""Who is acting."""

from dataclasses import dataclass, field
from typing import Self

from bank.refusals import NotAllowed, ServingOneself, StaffNeverPlay
from bank.store.models import Account, Role

DESK = (Role.CASHIER, Role.BANKER)
OVERSEERS = (Role.AUDITOR, Role.BANKER)
STAFF = (Role.CASHIER, Role.AUDITOR, Role.BANKER)


@dataclass(frozen=True)
class Person:
    """An account as a plain value, which outlives the transaction that read it."""

    id: int
    name: str
    role: Role
    # Known only of whoever is signed in: once they sign out, they need the desk to get back.
    lacks_pin: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, account: Account) -> Self:
        return cls(account.id, account.name, account.role)

    @property
    def is_player(self) -> bool:
        return self.role is Role.PLAYER

    def require(self, *roles: Role) -> None:
        if self.role in roles:
            return
        if roles == (Role.PLAYER,):
            raise StaffNeverPlay("That is for players, and staff never play.")
        raise NotAllowed(f"That is for the {' or the '.join(roles)}.")

    def require_other_than(self, player_id: int) -> None:
        if self.id == player_id:
            raise ServingOneself("You cannot serve yourself. Ask the banker or another cashier.")
