"""Counting the cash box against the journal, which closes the night."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.audit.period import Summary, summarise
from bank.ledger import CASH, HOUSE, Draft, Entry, EntryKind, Leg
from bank.ledger.journal import head, read_line
from bank.refusals import BadAmount, BoxDiffers, GamesRunning, NightClosed, NotEnoughChips, NotFound
from bank.store.models import Night, Status
from bank.store.settings import Chips, read_settings
from bank.store.text import require_reason
from bank.tables.games import games_with_status
from bank.tables.tallies import tonight


@dataclass(frozen=True)
class Count:
    """In the club's currency, or in chips where they have no value."""

    opening_float: Decimal = Decimal(0)
    counted: Decimal = Decimal(0)
    # Needed only when the box is over or short.
    reason: str = ""


def get_night(session: Session, night_id: int) -> Night:
    night = session.get(Night, night_id)
    if night is None:
        raise NotFound(f"There is no night {night_id}.")
    return night


def summarise_night(session: Session, night: Night) -> Summary:
    return summarise(session, night.after_entry, night.closing_entry or head(session)[0])


def cash_taken(summary: Summary, chip_value: Decimal | None) -> Decimal:
    """What the journal says the box has gained. Cards and free chips never reach it."""
    cash = summary.flow("cash")
    return (cash.taken_in - cash.paid_out + summary.differences_reversed) * (
        chip_value or Decimal(1)
    )


class Box(NamedTuple):
    opening_float: Decimal
    expected: Decimal
    counted: Decimal


def counted_box(closing: Entry) -> Box | None:
    """None on a night of play chips."""
    return (
        Box(*(Decimal(closing.data[name]) for name in Box._fields))
        if "counted" in closing.data
        else None
    )


def last_count(session: Session) -> Decimal:
    """What was in the box when the last night closed."""
    number = session.scalar(select(Night.closing_entry).where(Night.id == tonight(session).id - 1))
    return Decimal(read_line(session, number).entry.data.get("counted", 0) if number else 0)


def close_night(
    session: Session, night_id: int, count: Count, actor: Person, now: datetime
) -> Entry:
    actor.require(Role.BANKER)
    if min(count.opening_float, count.counted) < 0:
        raise BadAmount("A box cannot hold less than nothing.", "counted")
    books, night, settings = ledger.lock(session, now), tonight(session), read_settings(session)
    if night.id != night_id:
        raise NightClosed("That night is already closed.")
    if running := games_with_status(session, Status.GATHERING, Status.PLAYING):
        raise GamesRunning(f"Game {running[0].id} is not over. Finish it, play it out or void it.")
    data: dict[str, object] = {"night": night.id}
    if settings.chips is not Chips.PLAY:
        value = settings.cash_value
        expected = count.opening_float + cash_taken(summarise_night(session, night), value)
        if over := count.counted - expected:
            books.post(_difference(over, value, count.reason, books.balance(HOUSE)), actor.id)
        box = Box(count.opening_float, expected, count.counted)
        data |= {name: f"{amount:f}" for name, amount in box._asdict().items()}
        data |= {"chip_value": f"{value:f}", "currency": settings.currency} if value else {}
    entry = books.post(Draft(EntryKind.NIGHT, data=data), actor.id)
    night.closing_entry = entry.number
    session.add(Night(id=night.id + 1, after_entry=entry.number, is_stopped=True))
    return entry


def _difference(over: Decimal, chip_value: Decimal | None, reason: str, bankroll: int) -> Draft:
    """The house bears it, to the nearest chip. The night's own entry holds the exact count."""
    if not reason.strip():
        raise BoxDiffers(
            f"The box is {abs(over):,f} {'over' if over > 0 else 'short'}. "
            "Count again, or give a reason and the difference will be booked.",
            "reason",
        )
    chips = round(over / (chip_value or 1))
    ledger.require_amount(abs(chips), "counted", least=0)
    if bankroll + chips < 0:
        raise NotEnoughChips(
            f"The box is {-chips:,} chips short, and the bankroll has only {bankroll:,} to bear "
            "it. Count again, or add free chips to the bankroll first.",
            "counted",
        )
    legs = [Leg(HOUSE, chips), Leg(CASH, -chips)]
    return Draft(
        EntryKind.DIFFERENCE, legs, {"player": None, "method": "cash"}, require_reason(reason)
    )
