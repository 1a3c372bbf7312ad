"""One person has two accounts. One is kept, and takes over all that the other had."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session, aliased

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.codes import TYPED, drop_codes
from bank.accounts.limits import PlayerLimits, stricter_limits
from bank.accounts.membership import (
    lock_as_banker,
    require_off_duty,
    require_paid_up,
    retire,
    seize_account,
)
from bank.accounts.merged_accounts import former_names, old_accounts, remember_name
from bank.accounts.sign_in import forgive_attempts
from bank.cashier.transfers import Method, transfer_draft
from bank.games.offers import pass_on_invitations
from bank.games.settling import CHIPS_TAKEN_BACK
from bank.ledger import Draft, Entry, EntryKind, Leg, player_account
from bank.ledger.journal import read_line
from bank.refusals import CannotMerge
from bank.seasons.counting import recount_merged
from bank.store.models import (
    Account,
    Break,
    Code,
    DeskRequest,
    FormerName,
    IdempotencyKey,
    JournalLeg,
    Login,
    Seat,
)
from bank.store.settings import Chips, read_settings
from bank.store.text import require_reason
from bank.tables.state import touch_room

_KeptSeat = aliased(Seat)


def merge(
    session: Session,
    old_id: int,
    kept_id: int,
    reason: str,
    actor: Person,
    now: datetime,
    take_back: int | None = None,
) -> Entry:
    """`take_back` is the `spare_starting_chips` that the banker saw. With None, they are left."""
    books = lock_as_banker(session, actor, now)
    old, kept = seize_account(session, old_id), seize_account(session, kept_id)
    require_mergeable(session, old, kept)
    if take_back is not None and take_back != (spare := spare_starting_chips(session, old, kept)):
        raise CannotMerge(
            f"Nothing is merged yet. The starting chips to take back have changed "
            f"from {take_back:,} to {spare:,}."
        )
    chips = books.balance(player_account(old.id))
    legs = [Leg(player_account(old.id), -chips), Leg(player_account(kept.id), chips)]
    about = {"account": old.id, "into": kept.id}
    entry = books.post(Draft(EntryKind.MERGE, legs, about, require_reason(reason)), actor.id)
    if take_back:
        back = transfer_draft(EntryKind.WITHDRAWAL, kept.id, take_back, Method.FREE)
        books.post(replace(back, note=CHIPS_TAKEN_BACK), actor.id)
    _impose(session, kept, stricter_limits(session, old.id, kept.id, books.now))
    kept.has_more_time |= old.has_more_time
    session.execute(update(Break).where(Break.account_id == old.id).values(account_id=kept.id))
    for carry_over in (_games, _names, _sign_ins, _cards, _requests):
        carry_over(session, old, kept)
    pass_on_invitations(session, old.id, kept.id)
    earlier = (Account.id == old.id) | (Account.merged_into == old.id)
    session.execute(update(Account).where(earlier).values(merged_into=kept.id))
    retire(old)
    touch_room(session)
    return entry


def require_mergeable(session: Session, old: Account, kept: Account) -> None:
    """The answer holds only while the ledger is locked."""
    if old.id == kept.id:
        raise CannotMerge("Choose two different accounts.")
    for account in (old, kept):
        if account.role is not Role.PLAYER:
            raise CannotMerge(f"{account.name} is on the staff. Make them a player first.")
        require_off_duty(account)
        require_paid_up(session, account)
    together = select(Seat.game_id).join(_KeptSeat, _KeptSeat.game_id == Seat.game_id)
    both = (Seat.account_id == old.id, _KeptSeat.account_id == kept.id, Seat.total.is_not(None))
    if game_id := session.scalar(together.where(*both).limit(1)):
        raise CannotMerge(
            f"{old.name} and {kept.name} both played in game {game_id}, "
            "and one person cannot have two sheets in a game."
        )


def spare_starting_chips(session: Session, one: Account, other: Account) -> int:
    """Where both were given play chips to start with: the later lot, or all that they have left."""
    lots = [_starting_lot(session, account) for account in (one, other)]
    if read_settings(session).chips is not Chips.PLAY or not all(lots):
        return 0
    later = max(filter(None, lots), key=lambda entry: entry.number)
    left = sum(ledger.balance(session, player_account(each.id)) for each in (one, other))
    return min(-later.amount(ledger.CASH), left)


def _starting_lot(session: Session, account: Account) -> Entry | None:
    """The first that this person was given, here or in an account that was merged into this."""
    for each in sorted((account, *old_accounts(session, account.id)), key=lambda each: each.id):
        first = select(func.min(JournalLeg.entry))
        if number := session.scalar(first.where(JournalLeg.account == player_account(each.id))):
            line = read_line(session, number)
            entry = line.entry
            is_gift = entry.kind is EntryKind.DEPOSIT and entry.data["method"] == Method.FREE
            # A list's chips are booked by the banker, but in the moment that makes the account.
            came_with_it = not entry.actor or entry.dated - each.created_at < timedelta(seconds=1)
            if is_gift and came_with_it and not line.reversed_by:
                return entry
    return None


def _impose(session: Session, kept: Account, limits: PlayerLimits) -> None:
    kept.loss_limit, kept.excluded_until = limits.own, limits.excluded_until
    kept.next_loss_limit, kept.next_loss_limit_at = limits.upcoming, limits.upcoming_at
    if limits.excluded_until:
        asked = (DeskRequest.account_id == kept.id, DeskRequest.is_buy_in)
        session.execute(delete(DeskRequest).where(*asked))


def _games(session: Session, old: Account, kept: Account) -> None:
    """A voided game in which both sat counts for nothing, and stays as it was."""
    shared = select(_KeptSeat.game_id).where(_KeptSeat.account_id == kept.id)
    theirs = update(Seat).where(Seat.account_id == old.id, Seat.game_id.not_in(shared))
    session.execute(theirs.values(account_id=kept.id))
    recount_merged(session, old.id, kept.id)


def _names(session: Session, old: Account, kept: Account) -> None:
    for name in (old.name, *(former.name for former in former_names(session, old.id))):
        remember_name(session, kept.id, name)
    session.execute(delete(FormerName).where(FormerName.account_id == old.id))


def _sign_ins(session: Session, old: Account, kept: Account) -> None:
    """Phones stay signed in only if their PIN is the one that survives. Tokens are revoked."""
    if kept.password_hash is None:
        kept.password_hash = old.password_hash
        kept.came_without_pin |= old.came_without_pin
        phones = update(Login).where(Login.account_id == old.id, ~Login.for_api)
        session.execute(phones.values(account_id=kept.id))
    session.execute(delete(Login).where(Login.account_id == old.id))
    drop_codes(session, old.id, *TYPED)
    forgive_attempts(session, old.name_key)


def _cards(session: Session, old: Account, kept: Account) -> None:
    """They work only for as long as the kept account is unclaimed."""
    session.execute(update(Code).where(Code.is_card_of(old.id)).values(subject=kept.id))


def _requests(session: Session, old: Account, _kept: Account) -> None:
    """Whatever the old account's pages send again is refused, since each form names its person."""
    session.execute(delete(DeskRequest).where(DeskRequest.account_id == old.id))
    session.execute(delete(IdempotencyKey).where(IdempotencyKey.account_id == old.id))
