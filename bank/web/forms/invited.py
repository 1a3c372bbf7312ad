"""The field in which the banker names a table's players."""

from typing import Any

from sqlalchemy.orm import Session
from wtforms import TextAreaField

from bank.accounts.people import account_named, find_players
from bank.refusals import BadName, BadTable, NotFound
from bank.tables.invitations import MOST_INVITED

_MOST_SUGGESTED = 3
_LONGEST_ECHO = 60


class InvitedField(TextAreaField):
    def __init__(self, description: str, **options: Any) -> None:
        shown = {"rows": 5, "autocomplete": "off", "spellcheck": "false"}
        super().__init__("Invited players", description=description, render_kw=shown, **options)

    def account_ids(self, session: Session) -> list[int]:
        names = [line.strip() for line in (self.data or "").splitlines() if line.strip()]
        if len(names) > MOST_INVITED:
            raise BadTable(f"Invite at most {MOST_INVITED} players.", "invited")
        return [_account_id(session, name) for name in names]


def _account_id(session: Session, name: str) -> int:
    try:
        return account_named(session, name).id
    except (NotFound, BadName):
        alike = " or ".join(each.name for each in find_players(session, name, _MOST_SUGGESTED))
        advice = f"Did you mean {alike}?" if alike else "Put each name on a line of its own."
        raise BadTable(
            f"Nobody here is called {name[:_LONGEST_ECHO]}. {advice}", "invited"
        ) from None
