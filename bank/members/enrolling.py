"""Adding a list's members with their starting chips, and taking that back whole."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session, aliased

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.membership import forget_former_names, lock_as_banker, retire
from bank.accounts.people import PLAYER_ACCOUNT, name_columns
from bank.cashier.joining import give_welcome_chips
from bank.cashier.reversals import require_same_worth, undoing
from bank.cashier.transfers import Method, transfer_draft
from bank.ledger import CASH, Entry, EntryKind
from bank.members.reviewing import Known, Member, require_within_cap
from bank.refusals import NotFound, NotReversible
from bank.store.models import (
    Account,
    Code,
    DeskRequest,
    FormerName,
    Import,
    JournalEntry,
    JournalLeg,
    Purpose,
    Seat,
)
from bank.store.settings import Chips, read_settings
from bank.store.statements import dialect_of, upsert
from bank.tables.state import touch_room


def enrol(
    session: Session, members: Sequence[Member], usual: Method, actor: Person | None, now: datetime
) -> list[Member]:
    """Returns those who were added, as they were booked. Chips go only with a new account, so no
    list books them twice. `usual` is how those paid whose rows do not say."""
    if actor:
        actor.require(Role.BANKER)
    known = Known(session)
    # Accounts first and then the ledger, as at sign-up, or the two could deadlock.
    made = _make_accounts(session, [each for each in members if not known.called(each.name)], now)
    books, settings, added = ledger.lock(session, now), read_settings(session), []
    after_entry = books.number
    for account_id, member in made:
        method = Method.FREE if settings.chips is Chips.PLAY else member.method or usual
        if member.chips is None:
            give_welcome_chips(books, settings, account_id)
        elif member.chips:
            require_within_cap(ledger.require_amount(member.chips), settings)
            bought = transfer_draft(EntryKind.DEPOSIT, account_id, member.chips, method)
            books.post(bought, actor.id if actor else None)
        added.append(member._replace(method=method))
    if made:
        record = Import(at=now, after_entry=after_entry, last_entry=books.number)
        session.add(record)
        session.flush()
        session.execute(update(Account), [{"id": each, "import_id": record.id} for each, _ in made])
    return added


def _make_accounts(
    session: Session, members: Sequence[Member], now: datetime
) -> list[tuple[int, Member]]:
    """Whoever has signed up in the meantime is left out."""
    if not members:
        return []
    rows = [name_columns(member.name) for member in members]
    adding = upsert(dialect_of(session), Account).values(role=Role.PLAYER, created_at=now)
    returning = adding.on_conflict_do_nothing().returning(Account.name_key, Account.id)
    ids = dict(session.connection().execute(returning, rows).all())
    keyed = zip((row["name_key"] for row in rows), members, strict=True)
    return [(ids.pop(key), member) for key, member in keyed if key in ids]


_MOST_LISTED = 5
_MOST_NAMED = 3
# For this long, an import that can no longer be taken back is listed with the reason.
_RECENT = timedelta(days=7)


class Imported(NamedTuple):
    id: int
    at: datetime
    people: int
    first_names: list[str]
    chips: int
    # Those of the chips that were paid for in cash.
    cash: int
    # Why it cannot be taken back.
    obstacle: str | None


def recent_imports(session: Session, now: datetime) -> list[Imported]:
    has_people = select(Account.id).where(Account.import_id == Import.id, ~Account.is_erased)
    latest = select(Import.id).where(has_people.exists()).order_by(Import.id.desc())
    found = [describe(session, each) for each in session.scalars(latest.limit(_MOST_LISTED)).all()]
    return [each for each in found if not each.obstacle or now - each.at < _RECENT]


def describe(session: Session, import_id: int) -> Imported:
    record = _get_import(session, import_id)
    theirs = select(Account.name).where(Account.import_id == import_id, ~Account.is_erased)
    names, entries = session.scalars(theirs.order_by(Account.id)).all(), _entries(session, record)
    return Imported(
        id=import_id,
        at=record.at,
        people=len(names),
        first_names=list(names[:_MOST_NAMED]),
        chips=-sum(each.amount(CASH) for each in entries),
        cash=-sum(each.amount(CASH) for each in entries if each.data["method"] == Method.CASH),
        obstacle=_obstacle(session, record, entries),
    )


def take_back(session: Session, import_id: int, actor: Person, now: datetime) -> None:
    books = lock_as_banker(session, actor, now)
    record = _get_import(session, import_id)
    are_theirs = Account.import_id == import_id
    # Held, so that nobody chooses a PIN meanwhile. Waiting could deadlock, as in `seize_account`.
    held = select(Account).where(are_theirs, ~Account.is_erased).with_for_update(nowait=True)
    accounts, entries = session.scalars(held).all(), _entries(session, record)
    if obstacle := _obstacle(session, record, entries):
        raise NotReversible(obstacle)
    for entry in entries:
        books.post(undoing(entry, "The import was taken back"), actor.id)
    their_ids = select(Account.id).where(are_theirs)
    session.execute(delete(Code).where(Code.purpose != Purpose.TABLET, Code.subject.in_(their_ids)))
    session.execute(delete(DeskRequest).where(DeskRequest.account_id.in_(their_ids)))
    for renamed in set(session.scalars(select(Account).join(FormerName).where(are_theirs))):
        forget_former_names(session, renamed)
    for account in accounts:
        # A retired account cannot be erased later, so it must keep no name.
        account.name = f"Former member {account.id}"
        retire(account)
    record.is_taken_back = True
    touch_room(session)


def erased_since_an_import(session: Session) -> int:
    """Their names are gone, so a list that still holds them would add them as new."""
    earliest = select(func.min(Import.last_entry)).where(~Import.is_taken_back).scalar_subquery()
    since = (JournalEntry.kind == EntryKind.ERASURE, JournalEntry.number > earliest)
    return session.scalars(select(func.count()).select_from(JournalEntry).where(*since)).one()


def _get_import(session: Session, import_id: int) -> Import:
    record = session.get(Import, import_id, populate_existing=True)
    if not (record and session.scalar(select(Account.id).filter_by(import_id=import_id).limit(1))):
        raise NotFound(f"There is no import {import_id}.")
    return record


def _entries(session: Session, record: Import) -> list[Entry]:
    booked = JournalEntry.number.between(record.after_entry + 1, record.last_entry)
    rows = select(JournalEntry.body, JournalEntry.hash).where(booked).order_by(JournalEntry.number)
    return [Entry.parse(*row) for row in session.execute(rows)]


def _obstacle(session: Session, record: Import, entries: list[Entry]) -> str | None:
    """The answer holds only while the ledger is locked."""
    if record.is_taken_back:
        return "This import has been taken back."
    if uses := _uses(session, record):
        said = [f"{name} has {what}" for name, what in list(uses.items())[:_MOST_NAMED]]
        if more := len(uses) - len(said):
            said.append(f"and {more:,} more")
        return f"It is too late to take this back: {'; '.join(said)}."
    # They were all booked at one value, so one answers for the rest.
    if paid := next((each for each in entries if each.data["method"] != Method.FREE), None):
        try:
            require_same_worth(session, paid)
        except NotReversible:
            return "It is too late to take this back: what a chip is worth has changed."
    return None


def _uses(session: Session, record: Import) -> dict[str, str]:
    """By name, something that each has done which would be lost with their account."""
    later = (JournalLeg.account == PLAYER_ACCOUNT, JournalLeg.entry > record.last_entry)
    heirs = select(aliased(Account).merged_into)
    signs = {
        "played": select(Seat.game_id).where(Seat.account_id == Account.id).exists(),
        "joined the staff": (Account.role != Role.PLAYER) | Account.on_duty,
        "signed in": Account.is_claimed,
        "been merged": Account.merged_into.is_not(None) | Account.id.in_(heirs),
        "moved chips": select(JournalLeg.entry).where(*later).exists(),
        "set a limit or a break": Account.loss_limit.is_not(None)
        | Account.excluded_until.is_not(None),
    }
    uses: dict[str, str] = {}
    for what, sign in signs.items():
        named = select(Account.name).where(Account.import_id == record.id, sign)
        for name in session.scalars(named.order_by(Account.id)):
            uses.setdefault(name, what)
    return uses
