"""What all the tables share, and the versions by which open pages learn of a change."""

import re
from collections.abc import Collection

from sqlalchemy import BindParameter, bindparam, case, func, select, update
from sqlalchemy.orm import Session

from bank.accounts.people import PLAYER_ACCOUNT
from bank.rules import Pace
from bank.store.models import Account, Game, Head, JournalLeg, Room, Seat, Status, Table

# `room` changes with the ledger and the tables; `board` with every move as well; a player with
# their chips and their turns. A page may follow several, joined by commas.
_SUBJECT = r"(?:room|board|(?:game|player)-[1-9][0-9]{0,14})"
TOPIC = re.compile(rf"{_SUBJECT}(?:,{_SUBJECT}){{0,2}}")

_PULSE = select(select(Head.number).scalar_subquery(), Room.version, Room.pauses)
_MOVES = select(func.sum(Game.version)).where(Game.status == Status.PLAYING)
_IDS: BindParameter[list[int]] = bindparam("ids", expanding=True)
_OF_GAMES = select(Game.id, Game.version).where(Game.id.in_(_IDS))
_LATEST_ENTRY = select(func.max(JournalLeg.entry)).where(JournalLeg.account == PLAYER_ACCOUNT)
# Others' moves are news only where players take turns.
_TURNS = (
    select(func.sum(case((Table.pace == Pace.TURNS, Game.version), else_=1)))
    .select_from(Seat)
    .join(Game)
    .join(Table)
    .where(Seat.account_id == Account.id, Seat.payout.is_(None), Game.status == Status.PLAYING)
)
_OF_PLAYERS = select(Account.id, _LATEST_ENTRY.scalar_subquery(), _TURNS.scalar_subquery()).where(
    Account.id.in_(_IDS)
)


def get_room(session: Session) -> Room:
    return session.scalars(select(Room).execution_options(populate_existing=True)).one()


def touch_room(session: Session) -> None:
    session.execute(update(Room).values(version=Room.version + 1))


def versions_of(session: Session, topics: Collection[str]) -> dict[str, str]:
    """No move writes to a shared row for this, so games never wait for one another."""
    subjects = {subject for topic in topics for subject in topic.split(",")}
    entries, changes, pauses = session.execute(_PULSE).one()
    found = {"room": f"{entries}.{changes}"}
    if "board" in subjects:
        found["board"] = f"{found['room']}.{session.scalar(_MOVES) or 0}"
    for family, query in (("game-", _OF_GAMES), ("player-", _OF_PLAYERS)):
        if ids := [int(each.removeprefix(family)) for each in subjects if each.startswith(family)]:
            for number, *parts in session.execute(query, {"ids": ids}):
                found[f"{family}{number}"] = ".".join(str(part or 0) for part in parts)
    return {
        topic: ",".join(f"{found.get(subject, 'none')}.{pauses}" for subject in topic.split(","))
        for topic in topics
    }
