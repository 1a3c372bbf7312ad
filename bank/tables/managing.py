"""Opening, re-pricing, renaming, pausing, closing and finding tables."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.names import search_key
from bank.ledger import Draft, EntryKind
from bank.odds import Odds, odds_from_document
from bank.odds.solver import price
from bank.refusals import BadTable, NotFound
from bank.rules import Pace
from bank.store.models import Game, OddsVersion, Room, Seat, Status, Table
from bank.store.text import require_text
from bank.tables.invitations import store_invited
from bank.tables.publishing import Preset, get_version, presets, publish_once
from bank.tables.state import USUAL_TURN_SECONDS, touch_room
from bank.words import _

MOST_SEATS = 100
USUAL_SHARED_SEATS = 6
LONGEST_TURN_SECONDS = 3600
LONGEST_TABLE_NAME = 40


@dataclass(frozen=True)
class TablePlan:
    name: str
    odds_id: int
    seats: int = 1
    pace: Pace = Pace.TURNS
    # 0 for no clock. By default a shared table has one, and a table for one does not.
    turn_seconds: int | None = None
    uses_real_dice: bool = False
    # Accounts. None for a table at which anyone may sit.
    invited: Collection[int] | None = None
    final_of: int | None = None


def open_table(session: Session, plan: TablePlan, actor: Person, now: datetime) -> Table:
    actor.require(Role.BANKER)
    version = get_version(session, plan.odds_id)
    seconds = plan.turn_seconds
    if seconds is None:
        seconds = USUAL_TURN_SECONDS if plan.seats > 1 else 0
    if not 0 <= seconds <= LONGEST_TURN_SECONDS:
        raise BadTable(f"A turn lasts at most {LONGEST_TURN_SECONDS:,} seconds.", "turn_seconds")
    table = Table(
        name=require_text(plan.name, field="name", longest=LONGEST_TABLE_NAME),
        odds_version=version,
        seats=plan.seats,
        pace=plan.pace,
        turn_seconds=None if plan.uses_real_dice else seconds or None,
        uses_real_dice=plan.uses_real_dice,
        is_by_invitation=plan.invited is not None,
        final_of=plan.final_of,
    )
    _require_suited(table, version.odds)
    session.add(table)
    session.flush()
    if plan.invited is not None:
        store_invited(session, table, plan.invited)
    opened = Draft(EntryKind.TABLE, data={"table": table.id, "odds": version.id})
    ledger.lock(session, now).post(opened, actor.id)
    touch_room(session)
    return table


def presets_on_offer(session: Session) -> dict[str, Preset]:
    """Where every table has the same one fee, so has each preset whose return does not depend
    on it."""
    offered = [table.odds_version.odds for table in list_tables(session)]
    fees = {fee for odds in offered for fee in (odds.min_fee, odds.max_fee)}
    if len(fees) != 1:
        return presets()
    (fee,) = fees
    return {
        slug: each
        if each.odds.terms.depends_on_fee
        else each._replace(odds=each.odds.with_one_fee(fee))
        for slug, each in presets().items()
    }


def open_preset(
    session: Session,
    odds: Odds,
    actor: Person,
    now: datetime,
    *,
    uses_real_dice: bool = False,
    accept_risk: bool = False,
) -> Table:
    """Publishes the odds, and opens a table named after them with the usual seats. If there is
    already such a table, that one is the answer, so a second press opens nothing."""
    version = publish_once(session, odds, actor, now, accept_risk=accept_risk)
    for table in list_tables(session):
        is_alike = table.odds_id == version.id and table.uses_real_dice == uses_real_dice
        if is_alike and not table.is_by_invitation:
            return table
    name, seats = unused_name(session, odds.name), usual_seats(odds, uses_real_dice)
    plan = TablePlan(name, version.id, seats, uses_real_dice=uses_real_dice)
    return open_table(session, plan, actor, now)


def usual_seats(odds: Odds, uses_real_dice: bool) -> int:
    """A pot or a cup is shared. On phones, everyone else plays a game of their own."""
    return USUAL_SHARED_SEATS if uses_real_dice or odds.terms.fewest_players > 1 else 1


def suits(table: Table, odds: Odds) -> bool:
    try:
        _require_suited(table, odds)
    except BadTable:
        return False
    return True


def _require_suited(table: Table, odds: Odds) -> None:
    if not 1 <= table.seats <= MOST_SEATS:
        raise BadTable(f"A table has 1 to {MOST_SEATS} seats.", "seats")
    odds.terms.require_seating(table.seats, table.pace)


def reprice_table(
    session: Session, table_id: int, odds_id: int, actor: Person, now: datetime, fee: int = 0
) -> Table:
    """A game in which a fee has been paid keeps its odds. Given a fee, the odds are published
    afresh with that as their only one."""
    actor.require(Role.BANKER)
    at_fee = _at_fee(get_version(session, odds_id).odds, fee) if fee else None
    table = lock_table(session, table_id)
    was, table.odds_version = table.odds_id, get_version(session, odds_id)
    _require_suited(table, table.odds_version.odds)
    _withdraw_offers(session, table)
    if at_fee:
        table.odds_version = publish_once(session, at_fee, actor, now)
        odds_id = table.odds_version.id
    if odds_id != was:
        repriced = Draft(EntryKind.TABLE, data={"table": table.id, "odds": odds_id, "was": was})
        ledger.lock(session, now).post(repriced, actor.id)
    touch_room(session)
    return table


def _at_fee(odds: Odds, fee: int) -> Odds:
    """This solves, so call it before any lock."""
    changed = odds_from_document(odds.with_one_fee(fee).to_document())
    if price(changed).is_risky:
        raise BadTable(
            "At that cost these odds pay back under 75% or over 100%. "
            "To accept that, change the fee under Odds.",
            "fee",
        )
    return changed


def odds_on_offer(session: Session, tables: Iterable[Table]) -> dict[int, Odds]:
    """By table, what the next fee plays for. A game in which someone waits keeps its odds."""
    waiting = (
        select(Game.table_id, OddsVersion)
        .join(OddsVersion, OddsVersion.id == Game.odds_id)
        .where(Game.status == Status.GATHERING, Game.invite_code.is_(None))
        .where(exists().where(Seat.game_id == Game.id))
    )
    kept = dict(session.execute(waiting).all())
    return {table.id: kept.get(table.id, table.odds_version).odds for table in tables}


def rename_table(session: Session, table_id: int, name: str, actor: Person) -> Table:
    actor.require(Role.BANKER)
    table = lock_table(session, table_id)
    table.name = require_text(name, field="name", longest=LONGEST_TABLE_NAME)
    touch_room(session)
    return table


def change_invited(
    session: Session, table_id: int, account_ids: Collection[int], actor: Person
) -> Table:
    """Anyone who has already paid keeps their seat."""
    actor.require(Role.BANKER)
    table = lock_table(session, table_id)
    if not table.is_by_invitation:
        raise BadTable(f"Anyone may sit at {table.name}. Open another for invited players.")
    if table.final_of and len(set(account_ids)) > table.seats:
        raise BadTable(f"This final has {table.seats} seats. Take someone off the list.", "invited")
    store_invited(session, table, account_ids)
    touch_room(session)
    return table


def has_open_namesake(session: Session, name: str, table_id: int | None = None) -> bool:
    others = (each for each in list_tables(session) if each.id != table_id)
    return any(search_key(each.name) == search_key(name) for each in others)


def unused_name(session: Session, wanted: str) -> str:
    numbered = (f"{wanted[: LONGEST_TABLE_NAME - 4]} {number}" for number in count(2))
    name = wanted[:LONGEST_TABLE_NAME]
    while has_open_namesake(session, name):
        name = next(numbered)
    return name


def require_own_name(session: Session, table: Table) -> None:
    """Call after the change, whose lock on the room keeps two such changes apart. The API does not
    ask this, since programs may rely on repeating a name."""
    if table.is_open and has_open_namesake(session, table.name, table.id):
        raise BadTable(f"An open table is already called {table.name}. Rename one of them.", "name")


def set_table_open(session: Session, table_id: int, is_open: bool, actor: Person) -> Table:
    """Closing stops new fees. Games under way are played to their end."""
    actor.require(Role.BANKER)
    table = lock_table(session, table_id)
    if table.final_of and is_open and not table.is_open:
        raise BadTable("A final that was closed is opened afresh, from its season's page.")
    table.is_switched_on = is_open
    _withdraw_offers(session, table)
    touch_room(session)
    return table


def _withdraw_offers(session: Session, table: Table) -> None:
    # Once a fee has been paid the journal names the game, even if that player has left.
    unpaid = (Game.status == Status.GATHERING, Game.table_id == table.id, Game.version == 0)
    session.execute(delete(Game).where(*unpaid))


def get_table(session: Session, table_id: int) -> Table:
    return _found(session.get(Table, table_id), table_id)


def lock_table(session: Session, table_id: int) -> Table:
    """Lock a table before any of its games."""
    session.execute(select(Table.id).where(Table.id == table_id).with_for_update(key_share=True))
    return _found(session.get(Table, table_id, populate_existing=True), table_id)


def _found(table: Table | None, table_id: int) -> Table:
    if table is None:
        raise NotFound(_("There is no table %(number)s.", number=str(table_id)))
    return table


def list_tables(session: Session, *, only_open: bool = True) -> list[Table]:
    query = select(Table).order_by(Table.is_open.desc(), Table.id)
    return list(session.scalars(query.where(Table.is_open) if only_open else query))


def pause_table(
    session: Session, table_id: int, is_paused: bool, actor: Person, now: datetime
) -> None:
    actor.require(Role.BANKER)
    table = lock_table(session, table_id)
    if table.is_paused and not is_paused:
        table.resumed_at = now
    table.is_paused = is_paused
    session.execute(update(Room).values(pauses=Room.pauses + 1))


def pause_room(session: Session, is_paused: bool, actor: Person, now: datetime) -> None:
    actor.require(Role.BANKER)
    change = update(Room).where(Room.is_paused != is_paused)
    session.execute(change.values(is_paused=is_paused, clocks_since=now, pauses=Room.pauses + 1))
