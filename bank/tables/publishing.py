"""Odds become a numbered version that never changes."""

from datetime import datetime
from functools import cache
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.fairness import canonical
from bank.ledger import Draft, EntryKind
from bank.odds import Odds, read_odds
from bank.refusals import NotFound
from bank.store.models import OddsVersion
from bank.store.resources import resource_folder

DEFAULT_PRESET = "saturday"


class Preset(NamedTuple):
    odds: Odds
    character: str


@cache
def presets() -> dict[str, Preset]:
    """By file name, the default first. A preset's first line is a comment that describes it."""
    paths = (resource_folder("config") / "presets").glob("*.toml")
    found = {}
    for path in sorted(paths, key=lambda path: (path.stem != DEFAULT_PRESET, path.stem)):
        text = path.read_text("utf-8")
        found[path.stem] = Preset(read_odds(text), text.partition("\n")[0].removeprefix("# "))
    return found


def publish(session: Session, odds: Odds, actor: Person, now: datetime) -> OddsVersion:
    actor.require(Role.BANKER)
    document = odds.to_document()
    books = ledger.lock(session, now)
    version = OddsVersion(
        document=canonical(document).decode(), published_at=books.now, published_by=actor.id
    )
    session.add(version)
    session.flush()
    books.post(Draft(EntryKind.ODDS, data={"odds": version.id, "document": document}), actor.id)
    return version


def get_version(session: Session, odds_id: int) -> OddsVersion:
    version = session.get(OddsVersion, odds_id)
    if version is None:
        raise NotFound(f"There is no odds version {odds_id}.", "odds")
    return version


def versions(session: Session, before: int | None = None, most: int = 50) -> list[OddsVersion]:
    query = select(OddsVersion).order_by(OddsVersion.id.desc()).limit(most)
    return list(session.scalars(query.where(OddsVersion.id < before) if before else query))
