"""Looking after players. Limits are enforced and changed only under the ledger's lock."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts.merged_accounts import every_id_of
from bank.accounts.people import get_account
from bank.accounts.person import Person
from bank.ledger import EntryKind, player_account
from bank.ledger.journal import last_before, movements
from bank.ledger.wrong_clock import note_time
from bank.refusals import BadAmount, Excluded, LimitReached, OnDuty
from bank.store.models import Account, Break, Hold, Role, Seat
from bank.store.settings import read_settings
from bank.words import _, day_and_time, joined, ngettext

# Any 24 hours, so that midnight does not hand a player a second limit in one night.
DAY = timedelta(hours=24)
LONGEST_EXCLUSION_DAYS = 3650
# By a game that is over. A win that waits for the banker is not yet theirs.
_LOST = case((Seat.hold == Hold.WAITING, Seat.fee), else_=-Seat.won)


@dataclass(frozen=True)
class PlayerLimits:
    own: int | None
    cap: int | None
    # A looser limit that is waiting, and when it takes over.
    upcoming: int | None
    upcoming_at: datetime | None
    excluded_until: datetime | None

    @property
    def daily_loss(self) -> int | None:
        return _least((self.own, self.cap))


def _account(session: Session, account_id: int) -> Account:
    return session.get_one(Account, account_id, populate_existing=True)


def limits_of(session: Session, account_id: int, now: datetime) -> PlayerLimits:
    account, cap = _account(session, account_id), read_settings(session).loss_cap
    until = account.excluded_until
    until = until if until and until > now else None
    if account.next_loss_limit_at and account.next_loss_limit_at <= now:
        return PlayerLimits(account.next_loss_limit, cap, None, None, until)
    return PlayerLimits(
        account.loss_limit, cap, account.next_loss_limit, account.next_loss_limit_at, until
    )


def set_loss_limit(
    session: Session, chips: int | None, player: Person, now: datetime
) -> PlayerLimits:
    """A stricter limit applies at once, and a looser one, or none, after a day."""
    player.require(Role.PLAYER)
    if chips is not None:
        ledger.require_amount(chips, "daily_loss", least=0)
    now = ledger.lock(session, now).now
    before, account = limits_of(session, player.id, now), get_account(session, player.id)
    if before.own is None or (chips is not None and chips <= before.own):
        account.loss_limit, account.next_loss_limit, account.next_loss_limit_at = chips, None, None
    elif not (before.upcoming_at and before.upcoming == chips):
        account.loss_limit, account.next_loss_limit = before.own, chips
        account.next_loss_limit_at = now + DAY
        note_time(session, now)
    session.flush()
    return limits_of(session, player.id, now)


def exclude(session: Session, days: int, player: Person, now: datetime) -> datetime:
    """Returns when it ends. Nobody can shorten it, the banker included."""
    player.require(Role.PLAYER)
    if type(days) is not int or not 1 <= days <= LONGEST_EXCLUSION_DAYS:
        raise BadAmount(_("Choose from 1 to %(most)s days.", most=LONGEST_EXCLUSION_DAYS), "days")
    now = ledger.lock(session, now).now
    account = get_account(session, player.id)
    session.add(Break(account_id=account.id, began_at=now, ends_at=now + days * DAY))
    note_time(session, now)
    account.excluded_until = max(now + days * DAY, account.excluded_until or now)
    return account.excluded_until


def stricter_limits(session: Session, one_id: int, other_id: int, now: datetime) -> PlayerLimits:
    """For one person with both accounts. At no time are they looser than either would have been."""
    both = [limits_of(session, account_id, now) for account_id in (one_id, other_id)]
    own = _least(each.own for each in both)
    last = _least(each.upcoming if each.upcoming_at else each.own for each in both)
    until = max((each.excluded_until for each in both if each.excluded_until), default=None)
    if last == own:
        return PlayerLimits(own, both[0].cap, None, None, until)
    begins = max(each.upcoming_at for each in both if each.upcoming_at)
    return PlayerLimits(own, both[0].cap, last, begins, until)


def _least(limits: Iterable[int | None]) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def lost_today(session: Session, account_id: int, now: datetime) -> int:
    """A fee counts as lost until its game has paid."""
    theirs = Seat.account_id == account_id
    running = select(func.sum(Seat.fee)).where(theirs, Seat.payout.is_(None))
    ended = select(func.sum(_LOST)).where(theirs, Seat.entered_at > now - DAY)
    return int(session.scalar(running) or 0) + int(session.scalar(ended) or 0)


def fee_room(session: Session, account_id: int, now: datetime) -> int | None:
    """The largest fee that their loss limit allows. None if they have no limit."""
    limit = limits_of(session, account_id, now).daily_loss
    return None if limit is None else max(0, limit - lost_today(session, account_id, now))


def require_fee_room(session: Session, account_id: int, fee: int, now: datetime) -> None:
    limits = _require_welcome(session, account_id, now)
    if (account := get_account(session, account_id)).on_duty:
        raise OnDuty(
            _("%(name)s is on desk duty, and cannot play until that ends.", name=account.name)
        )
    if (limit := limits.daily_loss) is None:
        return
    room = limit - lost_today(session, account_id, now)
    if fee <= room:
        return
    chips = ngettext("%(num)s chip", "%(num)s chips", limit)
    message = _("The limit on losses, %(chips)s in 24 hours, has been reached.", chips=chips)
    if room > 0:
        message = _(
            "The fee can be %(most)s at most, because losses are limited to %(chips)s in 24 hours.",
            most=room,
            chips=chips,
        )
    if again := _room_again(session, account_id, limits, fee, now):
        hope = _(
            "A fee of %(fee)s is possible again from %(date_and_time)s.",
            fee=fee,
            date_and_time=_in_words(session, again),
        )
        message = joined([message, hope])
    raise LimitReached(message, "fee")


def _room_again(
    session: Session, account_id: int, limits: PlayerLimits, fee: int, now: datetime
) -> datetime | None:
    """As games drop out of the day, or a looser limit begins. Running games are taken as lost."""
    lost = func.coalesce(_LOST, case((Seat.payout.is_(None), Seat.fee), else_=0))
    today = select(Seat.entered_at, lost).where(
        Seat.account_id == account_id, Seat.entered_at > now - DAY
    )
    changes = [(at + DAY, chips) for at, chips in session.execute(today)]
    changes += [(limits.upcoming_at, 0)] if limits.upcoming_at else []
    still_lost = sum(chips for _at, chips in changes)
    for at, chips in sorted(changes):
        still_lost -= chips
        is_looser = limits.upcoming_at and at >= limits.upcoming_at
        limit = (replace(limits, own=limits.upcoming) if is_looser else limits).daily_loss
        if limit is None or still_lost + fee <= limit:
            # Times are shown to the minute, and this one must not be shown early.
            return at + timedelta(seconds=59)
    return None


def buy_in_room(session: Session, account_id: int, now: datetime) -> int | None:
    """None if the banker has set no cap."""
    if (cap := read_settings(session).buy_in_cap) is None:
        return None
    after, theirs = last_before(session, now - DAY), every_id_of(session, account_id)
    moved = [movements(session, player_account(each), after) for each in theirs]
    return max(0, cap - sum(each[EntryKind.DEPOSIT] for each in moved))


def require_buy_in_room(session: Session, account_id: int, amount: int, now: datetime) -> None:
    _require_welcome(session, account_id, now)
    room = buy_in_room(session, account_id, now)
    if room is not None and amount > room:
        rule = ngettext(
            "A player may buy %(num)s chip in 24 hours.",
            "A player may buy %(num)s chips in 24 hours.",
            read_settings(session).buy_in_cap or 0,
        )
        left = ngettext(
            "Only %(num)s more can be bought now.", "Only %(num)s more can be bought now.", room
        )
        raise LimitReached(
            joined([rule, left if room else _("That limit has been reached.")]), "amount"
        )


def _require_welcome(session: Session, account_id: int, now: datetime) -> PlayerLimits:
    # Their role may have changed, or their name been erased, while this waited for the lock.
    account = _account(session, account_id)
    Person.of(get_account(session, account.id)).require(Role.PLAYER)
    limits = limits_of(session, account_id, now)
    if limits.excluded_until:
        until = _in_words(session, limits.excluded_until)
        raise Excluded(
            _(
                "%(name)s is taking a break from playing until %(date_and_time)s.",
                name=account.name,
                date_and_time=until,
            )
        )
    return limits


def _in_words(session: Session, moment: datetime) -> str:
    return day_and_time(moment.astimezone(read_settings(session).zone))
