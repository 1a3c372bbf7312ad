"""Stopping play at the end of a night, settling up with everyone, and starting again.

A list is named by the journal's last entry when it was drawn up, so it reads the same ever after.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import func, select, tuple_
from sqlalchemy.orm import Session, aliased

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.names import LONGEST_NAME, search_key
from bank.accounts.people import PLAYER_ACCOUNT
from bank.cashier.transfers import Method, Transfer, withdraw
from bank.games.playing import play_out_one
from bank.games.settling import NIGHT_CLOSED, refund
from bank.games.storing import lock_game
from bank.games.tallies import tonight
from bank.ledger import EntryKind, wrong_clock
from bank.ledger.journal import DATED, head
from bank.refusals import GamesStopped, NobodyToSettle, NotFound
from bank.reports.balances import balance_as_of
from bank.store.models import Account, Balance, EntryTime, JournalEntry, JournalLeg, Status
from bank.tables.state import tell_everyone, touch_room

_HOLDERS = select(Account, Balance.chips).join(Balance, Balance.account == PLAYER_ACCOUNT)


def stop_new_games(session: Session, is_stopped: bool, actor: Person, now: datetime) -> None:
    actor.require(Role.BANKER)
    call_off_last_games(session, actor, now)
    tonight(session).is_stopped = is_stopped
    touch_room(session)


def set_last_games(session: Session, wait: timedelta, actor: Person, now: datetime) -> datetime:
    """Gives the time at which fees will stop."""
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    night = tonight(session)
    if night.is_stopped:
        raise GamesStopped("New games are already stopped. Open the doors first, on House.")
    night.last_games_at, night.last_games_set_at = now + wait, now
    wrong_clock.note_time(session, now)
    tell_everyone(session)
    return now + wait


def call_off_last_games(session: Session, actor: Person, now: datetime) -> None:
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    night = tonight(session)
    if night.last_games_at:
        night.last_games_at = night.last_games_set_at = None
        session.flush()
        tell_everyone(session)


def wind_up(session: Session, game_id: int, actor: Person, now: datetime) -> bool:
    """Says whether it must be called again. One game to a transaction, since a game may not be
    locked after the ledger. A game with real dice is left for its scorer."""
    actor.require(Role.BANKER)
    game = lock_game(session, game_id)
    if game.status is Status.GATHERING:
        refund(session, game, NIGHT_CLOSED, actor.id, now)
    elif game.status is Status.PLAYING and not game.uses_real_dice:
        return not play_out_one(session, game, actor.id, now).is_over
    return False


def chip_holders(
    session: Session, letters: str = "", after: int | None = None, most: int | None = None
) -> list[tuple[Person, int]]:
    """By name. A page begins after an account, so that cashing others out does not shift it."""
    query = _HOLDERS.order_by(Account.search_key, Account.id).limit(most)
    if wanted := search_key(letters[: LONGEST_NAME * 2]):
        query = query.where(Account.search_key.contains(wanted, autoescape=True))
    if after and (last := session.get(Account, after)):
        query = query.where(tuple_(Account.search_key, Account.id) > (last.search_key, last.id))
    return [(Person.of(account), chips) for account, chips in session.execute(query)]


def count_chip_holders(session: Session) -> int:
    return session.scalar(_HOLDERS.with_only_columns(func.count(Account.id))) or 0


class Holder(NamedTuple):
    account: int
    name: str
    chips: int
    # Their chips have moved since, perhaps by being cashed out, so the paper no longer holds.
    has_moved: bool


def printed_list(session: Session, number: int) -> list[Holder]:
    """Everyone who held chips just after that entry, by name."""
    if number > head(session)[0]:
        raise NotFound(f"There is no list {number}.")
    chips = balance_as_of(PLAYER_ACCOUNT, number)
    latest = select(func.max(JournalLeg.entry)).where(JournalLeg.account == PLAYER_ACCOUNT)
    query = select(Account.id, Account.name, chips, latest.scalar_subquery() > number)
    rows = session.execute(query.where(chips > 0).order_by(Account.search_key, Account.id))
    return list(map(Holder._make, rows))


def settled_since(session: Session, number: int, holders: list[Holder]) -> dict[int, datetime]:
    """By account, when just the chips on the list were taken out, leaving none."""
    reversal = aliased(JournalEntry)
    emptied = (
        select(Account.id, -JournalLeg.amount, DATED)
        .join(JournalLeg, JournalLeg.account == PLAYER_ACCOUNT)
        .join(JournalEntry, JournalEntry.number == JournalLeg.entry)
        .outerjoin(EntryTime, EntryTime.entry == JournalEntry.number)
        .where(JournalLeg.entry > number, JournalLeg.balance == 0)
        .where(JournalEntry.kind == EntryKind.WITHDRAWAL)
        .where(~select(reversal).where(reversal.reverses == JournalEntry.number).exists())
        .order_by(JournalEntry.number.desc())
    )
    listed = {holder.account: holder.chips for holder in holders}
    rows = session.execute(emptied)
    return {account: at for account, chips, at in rows if listed.get(account) == chips}


class Settlement(NamedTuple):
    due: list[Holder]
    # Left out, though the banker did not ask for that.
    moved: list[Holder]
    keepers: list[Holder]

    @property
    def chips(self) -> int:
        return sum(holder.chips for holder in self.due)


def divide_list(holders: list[Holder], keeping: Collection[int]) -> Settlement:
    """`keeping` are the accounts whose chips stay for another night."""
    rest = [holder for holder in holders if holder.account not in keeping]
    return Settlement(
        due=[holder for holder in rest if not holder.has_moved],
        moved=[holder for holder in rest if holder.has_moved],
        keepers=[holder for holder in holders if holder.account in keeping],
    )


def plan_settlement(session: Session, number: int, keeping: Collection[int]) -> Settlement:
    settlement = divide_list(printed_list(session, number), keeping)
    if not settlement.due:
        raise NobodyToSettle(
            "Everyone on this list either keeps their chips, or has had them move since."
        )
    return settlement


def settle_list(
    session: Session,
    number: int,
    keeping: Collection[int],
    method: Method,
    actor: Person,
    now: datetime,
) -> Settlement:
    """An ordinary withdrawal for each player, so that any one of them can be reversed."""
    actor.require(Role.BANKER)
    ledger.lock(session, now)
    settlement = plan_settlement(session, number, keeping)
    for holder in settlement.due:
        withdraw(session, Transfer(holder.account, holder.chips, method), actor, now)
    return settlement
