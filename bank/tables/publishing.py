"""Odds become a numbered version that never changes, with its price stored beside it."""

from datetime import datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.fairness import canonical
from bank.ledger import Draft, Entry, EntryKind
from bank.ledger.journal import read_line
from bank.odds import Odds, read_odds
from bank.odds.risk import risky_ends
from bank.odds.solver import best_outlook, best_return, price, score_play_outlook
from bank.refusals import NotFound, RiskNotAccepted
from bank.store.models import FeePrice, OddsPrice, OddsVersion
from bank.store.resources import resource_folder
from bank.store.statements import dialect_of, upsert
from bank.words import _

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


def publish(
    session: Session, odds: Odds, actor: Person, now: datetime, *, accept_risk: bool = False
) -> OddsVersion:
    actor.require(Role.BANKER)
    priced = price(odds)
    if priced.is_risky and not accept_risk:
        returns = " and ".join(f"{end.returns:.1%}{end.where}" for end in risky_ends(odds))
        raise RiskNotAccepted(
            f"With the best play these odds return {returns}, which is outside "
            "75% to 100%. Confirm that you accept this.",
            "accept_risk",
        )
    document = odds.to_document()
    books = ledger.lock(session, now)
    version = OddsVersion(
        document=canonical(document).decode(),
        published_at=books.now,
        published_by=actor.id,
        entry=books.number + 1,
    )
    session.add(version)
    session.flush()
    _store_price(session, version)
    terms = {
        "odds": version.id,
        "document": document,
        "best_return": f"{priced.best_return:.6f}",
        "risk_accepted": priced.is_risky,
    }
    books.post(Draft(EntryKind.ODDS, data=terms), actor.id)
    return version


def publish_once(
    session: Session, odds: Odds, actor: Person, now: datetime, *, accept_risk: bool = False
) -> OddsVersion:
    """The latest version that is exactly these odds, or failing that a new one."""
    actor.require(Role.BANKER)
    # Solving is slow, so it comes before the lock, which keeps two such calls apart.
    price(odds)
    ledger.lock(session, now)
    same = select(OddsVersion).where(OddsVersion.document == canonical(odds.to_document()).decode())
    found = session.scalars(same.order_by(OddsVersion.id.desc())).first()
    return found or publish(session, odds, actor, now, accept_risk=accept_risk)


def price_older_versions(session: Session) -> None:
    """For odds that were published before prices were stored."""
    unpriced = select(OddsVersion).where(OddsVersion.id.not_in(select(OddsPrice.odds_id)))
    for version in session.scalars(unpriced).all():
        _store_price(session, version)


def _store_price(session: Session, version: OddsVersion) -> None:
    best = price(version.odds).best
    payouts = [[str(returns), chance] for returns, chance in best.payouts] if best else []
    session.add(OddsPrice(odds_id=version.id, payouts=payouts))


@lru_cache(maxsize=512)
def published_return(odds: Odds, fee: int | None = None) -> float:
    """At the smallest fee, unless one is given. Kept apart from the solver's own cache, which
    typing in the lab turns over."""
    return best_return(odds, fee)


def publication(session: Session, version: OddsVersion) -> Entry:
    return read_line(session, version.entry).entry


def predecessor(session: Session, version: OddsVersion) -> OddsVersion | None:
    """What to compare a version with: the latest of its name, or failing that, of its kind."""
    earlier = [
        each for each in versions(session, version.id) if each.odds.kind is version.odds.kind
    ]
    return min(earlier, key=lambda each: each.odds.name != version.odds.name, default=None)


def get_version(session: Session, odds_id: int) -> OddsVersion:
    version = session.get(OddsVersion, odds_id)
    if version is None:
        raise NotFound(_("There is no odds version %(version)s.", version=str(odds_id)), "odds")
    return version


def versions(session: Session, before: int | None = None, most: int = 50) -> list[OddsVersion]:
    query = select(OddsVersion).order_by(OddsVersion.id.desc()).limit(most)
    return list(session.scalars(query.where(OddsVersion.id < before) if before else query))


def price_if_new(session: Session, odds_id: int, odds: Odds, fee: int) -> dict[str, Any] | None:
    """The row for `keep_price`, if one is needed. This solves, so call it before the ledger's
    lock."""
    if not _is_priced_by_fee(odds) or session.get(FeePrice, (odds_id, fee)) is not None:
        return None
    if (best := best_outlook(odds, fee)) is None:
        return None
    return {
        "odds_id": odds_id,
        "fee": fee,
        "best": best.costs(fee),
        "score_play": score_play_outlook(odds, fee).costs(fee),
    }


def price_ahead(session: Session, odds_id: int, odds: Odds, fee: int | None) -> None:
    """Call while only reading. The solver remembers its work, so the transaction that takes this
    fee, or refuses it, holds nobody up."""
    if fee is not None and odds.min_fee <= fee <= odds.max_fee:
        price_if_new(session, odds_id, odds, fee)


def keep_price(session: Session, row: dict[str, Any]) -> None:
    """Call under the ledger's lock, so that two first payers never wait for each other here."""
    session.execute(upsert(dialect_of(session), FeePrice).on_conflict_do_nothing(), row)


def best_play_costs(
    session: Session, odds_id: int, odds: Odds, fee: int
) -> list[tuple[int, float]]:
    """Each with its chance, at a fee that has been paid. A pot has none."""
    if _is_priced_by_fee(odds):
        return session.get_one(FeePrice, (odds_id, fee)).best
    return session.get_one(OddsPrice, odds_id).at_fee(fee)


def _is_priced_by_fee(odds: Odds) -> bool:
    return odds.terms.depends_on_fee and not odds.terms.is_among_players
