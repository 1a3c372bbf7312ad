"""Who may sit in a game: anyone, the table's invited players, or a host's friends."""

from collections.abc import Iterable

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bank.accounts import Person
from bank.games.state import GameState
from bank.refusals import NotAllowed, NotInvited
from bank.store.dialects import dialect_of, upsert
from bank.store.models import Guest, Invitation
from bank.tables.invitations import require_invited


def add_guests(session: Session, game_id: int, account_ids: Iterable[int]) -> None:
    rows = [{"game_id": game_id, "account_id": each} for each in account_ids]
    session.execute(upsert(dialect_of(session), Guest).values(rows).on_conflict_do_nothing())


def require_admitted(session: Session, game: GameState, player: Person) -> None:
    require_invited(session, game.table, player)
    if game.is_among_friends:
        if session.get(Guest, (game.id, player.id)) is None:
            raise NotInvited("This game is among friends. Ask one of them for its link.")
    elif game.offered_to not in (None, player.id):
        raise NotAllowed("This game was offered to another player.")


def pass_on_invitations(session: Session, old_id: int, kept_id: int) -> None:
    """For a merge. Where both accounts were invited, one invitation is left."""
    for model, place in ((Invitation, Invitation.table_id), (Guest, Guest.game_id)):
        already = select(place).where(model.account_id == kept_id).correlate(None)
        theirs = model.account_id == old_id
        session.execute(delete(model).where(theirs, place.in_(already)))
        session.execute(update(model).where(theirs).values(account_id=kept_id))
