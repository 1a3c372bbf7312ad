"""Printed cards, each of which lets a waiting member in once."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts.codes import CARD_LASTS, is_code, new_code
from bank.accounts.names import LONGEST_NAME, search_key
from bank.accounts.people import claim_without_pin, set_password
from bank.accounts.person import Person
from bank.accounts.sign_in import Password
from bank.accounts.unclaimed import IS_UNCLAIMED
from bank.ledger import Draft, EntryKind
from bank.refusals import CardSpent, NobodyWaiting, WrongCode
from bank.store.models import Account, Code, Purpose, Role
from bank.words import _

MOST_AT_ONCE = 200
_IS_CARD = Code.purpose == Purpose.CARD
_IS_THEIRS = Code.is_card_of(Account.id)


class Printed(NamedTuple):
    name: str
    code: str
    expires_at: datetime


class Waiting(NamedTuple):
    id: int
    name: str
    # None if they have no card that works.
    card_until: datetime | None


def _works(now: datetime) -> ColumnElement[bool]:
    return _IS_CARD & ~Code.is_spent & ~Code.is_stopped & (Code.expires_at > now)


def count_waiting(session: Session, now: datetime) -> tuple[int, int]:
    """How many have a card that works, and how many have none."""
    with_card = Account.id.in_(select(Code.subject).where(_works(now)))
    counts = select(func.count().filter(with_card), func.count().filter(~with_card))
    have, lack = session.execute(counts.select_from(Account).where(IS_UNCLAIMED)).one()
    return have, lack


def list_waiting(
    session: Session, now: datetime, letters: str = "", *, without_card: bool = False
) -> list[Waiting]:
    """The first `MOST_AT_ONCE`, by name."""
    until = select(func.max(Code.expires_at)).where(_IS_THEIRS, _works(now)).scalar_subquery()
    named = Account.search_key.contains(search_key(letters[: LONGEST_NAME * 2]), autoescape=True)
    query = select(Account.id, Account.name, until).where(IS_UNCLAIMED, named)
    if without_card:
        query = query.where(until.is_(None))
    rows = session.execute(query.order_by(Account.search_key, Account.id).limit(MOST_AT_ONCE))
    return [Waiting(*row) for row in rows]


def issue_cards(
    session: Session, account_ids: Sequence[int], actor: Person, now: datetime
) -> list[Printed]:
    """The codes are returned this once. Each can take an account, so the journal notes it."""
    actor.require(Role.BANKER)
    books = ledger.lock(session, now)
    chosen = select(Account).where(IS_UNCLAIMED, Account.id.in_(account_ids[:MOST_AT_ONCE]))
    printed = []
    for account in session.scalars(chosen.order_by(Account.search_key, Account.id)).all():
        books.post(Draft(EntryKind.ACCESS, data={"account": account.id, "by": "card"}), actor.id)
        code = new_code(session, Purpose.CARD, account.id, now)
        printed.append(Printed(account.name, code, now + CARD_LASTS))
    if not printed:
        raise NobodyWaiting("No card was made: only a player who has never signed in can have one.")
    return printed


def revoke_cards(session: Session, account_id: int | None, actor: Person) -> None:
    """Every unused card of one member or, with None, of everybody."""
    actor.require(Role.BANKER)
    theirs = _IS_CARD if account_id is None else Code.is_card_of(account_id)
    session.execute(delete(Code).where(~Code.is_spent, theirs))


def count_stopped(session: Session, now: datetime) -> int:
    """Cards that would work, but for a restore."""
    stopped = Code.is_stopped & ~Code.is_spent & (Code.expires_at > now)
    counted = select(func.count()).where(_IS_THEIRS, stopped, IS_UNCLAIMED)
    return session.scalar(counted) or 0


def allow_stopped(session: Session, actor: Person) -> None:
    actor.require(Role.BANKER)
    session.execute(update(Code).where(Code.is_stopped).values(is_stopped=False))


def name_on_card(session: Session, code: str) -> str | None:
    return session.scalar(select(Account.name).where(_IS_THEIRS, is_code(Purpose.CARD, code)))


def card_holder(session: Session, code: str, now: datetime) -> Person:
    """Only looks, since a message's link preview may open a card before its owner does."""
    found = select(Account, Code, IS_UNCLAIMED).where(_IS_THEIRS)
    row = session.execute(found.where(is_code(Purpose.CARD, code))).first()
    if row is None:
        raise WrongCode(_("No card has that number, or it was revoked. Ask the cashier."), "code")
    account, card, is_waiting = row
    if card.is_spent or not is_waiting:
        raise CardSpent(
            _("That card has been used. Sign in with your PIN, or ask the cashier for a code.")
        )
    if card.is_stopped:
        raise WrongCode(_("That card was stopped for safety. Ask the cashier."), "code")
    if card.expires_at <= now:
        raise WrongCode(_("That card is too old. Ask the cashier."), "code")
    return Person.of(account)


def redeem_card(session: Session, code: str, password: Password | None, now: datetime) -> Person:
    # Of two phones that send one card together, the second waits here and finds it spent.
    owner = select(Code.subject).where(is_code(Purpose.CARD, code))
    session.execute(select(Account.id).where(Account.id.in_(owner)).with_for_update(key_share=True))
    holder = card_holder(session, code, now)
    if password:
        set_password(session, holder.id, password)
    else:
        claim_without_pin(session, holder.id)
    return holder
