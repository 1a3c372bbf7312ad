"""A table's jackpot: what it holds, the prize on offer, and the banker's entry that moves it."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.ledger import HOUSE, Draft, Entry, EntryKind, Leg, jackpot_account
from bank.odds import Odds
from bank.refusals import BadTable, NotEnoughChips
from bank.store.models import Balance, Night, Table
from bank.store.text import require_reason
from bank.tables.managing import get_table
from bank.tables.room import touch_room


def jackpots_held(session: Session, table_ids: Iterable[int]) -> dict[int, int]:
    """By table, whatever its odds are now. Empty accounts are left out."""
    tables = {jackpot_account(table_id): table_id for table_id in table_ids}
    query = select(Balance.account, Balance.chips).where(Balance.account.in_(tables))
    return {tables[account]: chips for account, chips in session.execute(query)} if tables else {}


def prize_on_offer(session: Session, table_id: int, odds: Odds) -> int | None:
    """None if these odds have no jackpot."""
    if (jackpot := odds.terms.jackpot) is None:
        return None
    return jackpot.start + ledger.balance(session, jackpot_account(table_id))


def prizes_on_offer(session: Session, tables: Iterable[Table]) -> dict[int, int]:
    """By table, for those whose odds have a jackpot."""
    starts = {
        table.id: jackpot.start
        for table in tables
        if (jackpot := table.odds_version.odds.terms.jackpot)
    }
    held = jackpots_held(session, starts)
    return {table_id: start + held.get(table_id, 0) for table_id, start in starts.items()}


def move_jackpot(
    session: Session,
    table_id: int,
    to_table_id: int | None,
    amount: int,
    reason: str,
    actor: Person,
    now: datetime,
) -> Entry:
    """To another table's jackpot, or with None, to the house."""
    actor.require(Role.BANKER)
    amount, reason = ledger.require_amount(amount), require_reason(reason)
    table = get_table(session, table_id)
    target = HOUSE if to_table_id is None else _another_jackpot(session, table_id, to_table_id)
    books, source = ledger.lock(session, now), jackpot_account(table_id)
    if (held := books.balance(source)) < amount:
        left = f"only {held:,}" if held else "no"
        raise NotEnoughChips(f"The jackpot at {table.name} holds {left} chips.", "amount")
    legs, about = (
        [Leg(source, -amount), Leg(target, amount)],
        {"table": table_id, "to": to_table_id},
    )
    entry = books.post(Draft(EntryKind.JACKPOT, legs, about, reason), actor.id)
    if target == HOUSE:
        # They counted as paid out when they went in. No luck brings them back.
        back = {"payouts": Night.payouts - amount, "expected": Night.expected - amount}
        session.execute(update(Night).where(Night.closing_entry.is_(None)).values(back))
    touch_room(session)
    return entry


def _another_jackpot(session: Session, table_id: int, to_table_id: int) -> str:
    if to_table_id == table_id:
        raise BadTable("Choose another table, or the house.", "to")
    table = get_table(session, to_table_id)
    if table.odds_version.odds.terms.jackpot is None:
        raise BadTable(f"{table.name} has no jackpot, so nobody could win the chips there.", "to")
    return jackpot_account(to_table_id)
