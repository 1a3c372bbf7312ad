"""Who is acting."""

from dataclasses import dataclass, field
from typing import Self

from bank.refusals import NotAllowed, ServingOneself, StaffNeverPlay
from bank.store.models import Account, Role
from bank.words import _, pgettext

DESK = (Role.CASHIER, Role.BANKER)
OVERSEERS = (Role.AUDITOR, Role.BANKER)
STAFF = (Role.CASHIER, Role.AUDITOR, Role.BANKER)
_WHOM = {
    Role.PLAYER: pgettext("That is for", "the player"),
    Role.CASHIER: pgettext("That is for", "the cashier"),
    Role.AUDITOR: pgettext("That is for", "the auditor"),
    Role.BANKER: pgettext("That is for", "the banker"),
}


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
            raise StaffNeverPlay(_("That is for players, and staff never play."))
        whom = _WHOM[roles[0]]
        for role in roles[1:]:
            # Translators: as in "the cashier or the banker".
            whom = _("%(one)s or %(other)s", one=whom, other=_WHOM[role])
        raise NotAllowed(_("That is for %(whom)s.", whom=whom))

    def require_other_than(self, player_id: int) -> None:
        if self.id == player_id:
            raise ServingOneself(_("You cannot serve yourself. Ask the banker or another cashier."))
