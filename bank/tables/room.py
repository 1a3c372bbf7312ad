"""What all the tables share, and the versions by which open pages learn of a change."""

import re
from collections.abc import Collection

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from bank.store.models import Game, Head, Room, Status

# `room` changes with the ledger and the tables; `board` with every move as well.
TOPIC = re.compile(r"room|board|game-[1-9][0-9]{0,14}")

_PULSE = select(select(Head.number).scalar_subquery(), Room.version, Room.pauses)
_MOVES = select(func.sum(Game.version)).where(Game.status == Status.PLAYING)


def get_room(session: Session) -> Room:
    return session.scalars(select(Room).execution_options(populate_existing=True)).one()


def touch_room(session: Session) -> None:
    session.execute(update(Room).values(version=Room.version + 1))


def versions_of(session: Session, topics: Collection[str]) -> dict[str, str]:
    """No move writes to a shared row for this, so games never wait for one another."""
    entries, changes, pauses = session.execute(_PULSE).one()
    found = dict.fromkeys(topics, f"{entries}.{changes}.{pauses}")
    if "board" in found:
        found["board"] += f".{session.scalar(_MOVES) or 0}"
    if games := {int(topic[5:]): topic for topic in topics if topic.startswith("game-")}:
        found |= dict.fromkeys(games.values(), "none")
        for game_id, version in session.execute(
            select(Game.id, Game.version).where(Game.id.in_(games))
        ):
            found[games[game_id]] = f"{version}.{pauses}"
    return found
