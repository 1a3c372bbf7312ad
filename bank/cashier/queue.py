"""Players ask from their phones; the desk confirms when the money changes hands."""

from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import DESK, Person, Role, limits
from bank.cashier.transfers import Method, Transfer, deposit, withdraw
from bank.ledger import Entry, player_account
from bank.refusals import NoCashOut, NotEnoughChips, RequestGone, why_not
from bank.store.models import DeskRequest
from bank.store.settings import Chips, read_settings
from bank.tables.state import touch_room
from bank.words import _, ngettext

_WAITING = select(DeskRequest).where(~DeskRequest.is_dropped)


def ask(session: Session, is_buy_in: bool, amount: int, player: Person, now: datetime) -> None:
    """It moves no chips, and replaces any earlier request."""
    player.require(Role.PLAYER)
    ledger.require_amount(amount)
    require_bookable(session, player.id, is_buy_in, amount, ledger.lock(session, now).now)
    session.execute(delete(DeskRequest).where(DeskRequest.account_id == player.id))
    session.add(DeskRequest(account_id=player.id, is_buy_in=is_buy_in, amount=amount, asked_at=now))
    touch_room(session)


def require_bookable(
    session: Session, account_id: int, is_buy_in: bool, amount: int, now: datetime
) -> None:
    """A request that was good when it was made may not be so now, so the desk's page asks too."""
    if is_buy_in:
        limits.require_buy_in_room(session, account_id, amount, now)
    elif read_settings(session).chips is not Chips.SOLD:
        raise NoCashOut(_("Chips are never cashed out here."))
    elif amount > (chips := ledger.balance(session, player_account(account_id))):
        raise NotEnoughChips(
            ngettext(
                "That is more than the %(num)s chip in the account.",
                "That is more than the %(num)s chips in the account.",
                chips,
            ),
            "amount",
        )


def obstacle_to(session: Session, asked: DeskRequest, now: datetime) -> str | None:
    return why_not(require_bookable, session, asked.account_id, asked.is_buy_in, asked.amount, now)


def confirm(
    session: Session, request_id: int, method: Method, actor: Person, now: datetime
) -> Entry:
    """The transfer itself takes the request out of the queue."""
    actor.require(*DESK)
    request = _lock_request(session, request_id, actor, now)
    move = deposit if request.is_buy_in else withdraw
    return move(session, Transfer(request.account_id, request.amount, method), actor, now)


def drop(session: Session, request_id: int, actor: Person, now: datetime) -> None:
    """A player's own request goes for good. Another's is kept, to tell them."""
    request = _lock_request(session, request_id, actor, now)
    if request.account_id == actor.id:
        session.delete(request)
    else:
        actor.require(*DESK)
        request.is_dropped = True
    touch_room(session)


def drop_all(session: Session) -> None:
    """As the night closes, or a chip's value changes. Call under the ledger's lock."""
    session.execute(update(DeskRequest).values(is_dropped=True))


def _lock_request(session: Session, request_id: int, actor: Person, now: datetime) -> DeskRequest:
    ledger.lock(session, now)
    request = session.get(DeskRequest, request_id)
    if request is None or (request.is_dropped and request.account_id != actor.id):
        raise RequestGone(
            _("Nothing was done: that request has already been dealt with, or changed.")
        )
    return request


def waiting(session: Session) -> list[DeskRequest]:
    return list(session.scalars(_WAITING.order_by(DeskRequest.id)))


def request_of(session: Session, account_id: int) -> DeskRequest | None:
    return session.scalar(_WAITING.where(DeskRequest.account_id == account_id))


def dropped_request_of(session: Session, account_id: int) -> DeskRequest | None:
    theirs = DeskRequest.account_id == account_id
    return session.scalar(select(DeskRequest).where(theirs, DeskRequest.is_dropped))
