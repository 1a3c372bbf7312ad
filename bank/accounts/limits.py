"""Looking after players. Limits are read and changed only under the ledger's lock."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts.people import get_account
from bank.accounts.person import Person
from bank.ledger import Books, EntryKind, player_account
from bank.ledger.journal import last_before, movements
from bank.refusals import BadAmount, Excluded, LimitReached
from bank.store.models import Account, Hold, Role, Seat
from bank.store.settings import read_settings

# Any 24 hours, so that midnight does not hand a player a second limit in one night.
DAY = timedelta(hours=24)
LONGEST_EXCLUSION_DAYS = 3650


@dataclass(frozen=True)
class Limits:
    own: int | None
    cap: int | None
    # A looser limit that is waiting, and when it takes over.
    upcoming: int | None
    upcoming_at: datetime | None
    excluded_until: datetime | None

    @property
    def daily_loss(self) -> int | None:
        return min((limit for limit in (self.own, self.cap) if limit is not None), default=None)


def _account(session: Session, account_id: int) -> Account:
    return session.get_one(Account, account_id, populate_existing=True)


def limits_of(session: Session, account_id: int, now: datetime) -> Limits:
    account, cap = _account(session, account_id), read_settings(session).loss_cap
    until = account.excluded_until
    until = until if until and until > now else None
    if account.next_loss_limit_at and account.next_loss_limit_at <= now:
        return Limits(account.next_loss_limit, cap, None, None, until)
    return Limits(
        account.loss_limit, cap, account.next_loss_limit, account.next_loss_limit_at, until
    )


def set_loss_limit(session: Session, chips: int | None, player: Person, now: datetime) -> Limits:
    """A stricter limit applies at once, and a looser one, or none, after a day."""
    player.require(Role.PLAYER)
    if chips is not None:
        ledger.require_amount(chips, "daily_loss", least=0)
    now = ledger.lock(session, now).now
    before, account = limits_of(session, player.id, now), _account(session, player.id)
    if before.own is None or (chips is not None and chips <= before.own):
        account.loss_limit, account.next_loss_limit, account.next_loss_limit_at = chips, None, None
    elif not (before.upcoming_at and before.upcoming == chips):
        account.loss_limit, account.next_loss_limit = before.own, chips
        account.next_loss_limit_at = now + DAY
    session.flush()
    return limits_of(session, player.id, now)


def exclude(session: Session, days: int, player: Person, now: datetime) -> datetime:
    """Returns when it ends. Nobody can shorten it, the banker included."""
    player.require(Role.PLAYER)
    if type(days) is not int or not 1 <= days <= LONGEST_EXCLUSION_DAYS:
        raise BadAmount(f"Choose from 1 to {LONGEST_EXCLUSION_DAYS:,} days.", "days")
    now = ledger.lock(session, now).now
    account = _account(session, player.id)
    account.excluded_until = max(now + days * DAY, account.excluded_until or now)
    return account.excluded_until


def lost_today(session: Session, account_id: int, now: datetime) -> int:
    """A fee counts as lost until its game has paid."""
    theirs = Seat.account_id == account_id
    running = select(func.sum(Seat.fee)).where(theirs, Seat.payout.is_(None))
    lost = case((Seat.hold == Hold.WAITING, Seat.fee), else_=-Seat.won)
    ended = select(func.sum(lost)).where(theirs, Seat.entered_at > now - DAY)
    return int(session.scalar(running) or 0) + int(session.scalar(ended) or 0)


def require_room(books: Books, player: Person, fee: int) -> None:
    limits = _require_welcome(books, player.id)
    if (limit := limits.daily_loss) is None:
        return
    room = max(0, limit - lost_today(books.session, player.id, books.now))
    if fee > room:
        message = f"The daily loss limit of {limit:,} leaves room for a fee of {room:,}."
        raise LimitReached(message, "fee")


def require_buy_in_room(books: Books, account_id: int, amount: int) -> None:
    _require_welcome(books, account_id)
    if (cap := read_settings(books.session).buy_in_cap) is None:
        return
    since = last_before(books.session, books.now - DAY)
    room = max(
        0, cap - movements(books.session, player_account(account_id), since)[EntryKind.DEPOSIT]
    )
    if amount > room:
        raise LimitReached(f"The daily buy-in cap of {cap:,} leaves room for {room:,}.", "amount")


def _require_welcome(books: Books, account_id: int) -> Limits:
    # Their role may have changed, or their name been erased, while this waited for the lock.
    account = _account(books.session, account_id)
    Person.of(get_account(books.session, account.id)).require(Role.PLAYER)
    limits = limits_of(books.session, account_id, books.now)
    if limits.excluded_until:
        day = limits.excluded_until.astimezone(read_settings(books.session).zone)
        raise Excluded(f"{account.name} chose not to play until {day.day} {day:%B %Y, %H:%M}.")
    return limits
