"""Tables at which only invited players may sit. A final is one of them, and is played once."""

from collections.abc import Collection

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from bank.accounts import Person
from bank.accounts.membership import can_hold_chips
from bank.refusals import BadTable, FinalPlayed, NotInvited
from bank.store.models import Account, Game, Invitation, Status, Table
from bank.tables.state import TableState
from bank.words import _

MOST_INVITED = 500


def invited_to(session: Session, table_id: int) -> list[Person]:
    """In the order of their names."""
    query = select(Account).join(Invitation).where(Invitation.table_id == table_id)
    present = query.where(~Account.is_erased).order_by(Account.search_key)
    return [Person.of(account) for account in session.scalars(present)]


def store_invited(session: Session, table: Table, account_ids: Collection[int]) -> None:
    """In place of whoever was invited before."""
    wanted, fewest = sorted(set(account_ids)), table.odds_version.odds.terms.fewest_players
    if not fewest <= len(wanted) <= MOST_INVITED:
        raise BadTable(f"Invite from {fewest} to {MOST_INVITED} players to this table.", "invited")
    for account_id in wanted:
        _require_invitable(session, account_id)
    session.execute(delete(Invitation).where(Invitation.table_id == table.id))
    rows = [{"table_id": table.id, "account_id": each} for each in wanted]
    session.execute(insert(Invitation), rows)


def _require_invitable(session: Session, account_id: int) -> None:
    account = session.get(Account, account_id)
    if account is None or account.is_erased:
        raise BadTable(f"There is no account {account_id}.", "invited")
    if not can_hold_chips(session, account_id):
        raise BadTable(f"{account.name} is on the staff, and staff never play.", "invited")


def require_invited(session: Session, table: Table | TableState, player: Person) -> None:
    if table.is_by_invitation and session.get(Invitation, (table.id, player.id)) is None:
        raise NotInvited(
            _(
                "%(table)s is for invited players, and %(name)s is not one.",
                table=table.name,
                name=player.name,
            )
        )
    if table.final_of and final_game_id(session, table.id):
        raise FinalPlayed(_("A final is played only once."))


def final_game_id(session: Session, table_id: int) -> int | None:
    """Once it has begun. One that was voided does not count, so it can be played again."""
    begun = Game.status.in_((Status.PLAYING, Status.HELD, Status.SETTLED))
    return session.scalar(select(Game.id).where(begun, Game.table_id == table_id).limit(1))
