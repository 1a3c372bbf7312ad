"""Counting the cash box against the journal, which closes the night."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank import ledger
from bank.accounts import Person, Role
from bank.accounts.duty import end_every_duty
from bank.cashier import queue
from bank.cashier.money import money
from bank.cashier.settings import value_terms
from bank.games.storing import games_with_status
from bank.games.tallies import tonight
from bank.ledger import CASH, HOUSE, Draft, Entry, EntryKind, Leg
from bank.ledger.journal import head, last_before
from bank.nights.closing import call_off_last_games
from bank.refusals import (
    BadAmount,
    BoxDiffers,
    FloatDiffers,
    GamesRunning,
    NightClosed,
    NotEnoughChips,
    NotFound,
)
from bank.reports.periods import Summary, summarise
from bank.reports.standings import keep_ranking
from bank.seasons.calendar import day_of_night, start_of_night
from bank.store.models import JournalEntry, Night, Status
from bank.store.settings import Chips, Settings, read_settings
from bank.store.text import require_reason
from bank.tables.state import touch_room


@dataclass(frozen=True)
class Count:
    """In the club's currency, or in chips where they have no value."""

    opening_float: Decimal = Decimal(0)
    counted: Decimal = Decimal(0)
    # Needed only when the box is over or short.
    reason: str = ""
    # Needed only when the float is not the last count.
    float_reason: str = ""
    # The float already allows for earlier nights' differences that were reversed tonight.
    float_is_amended: bool = False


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
    for_chips = (cash.taken_in - cash.paid_out) * (chip_value or Decimal(1))
    return for_chips + sum(summary.other_cash.values()) + summary.cash_found


def needs_count(summary: Summary, settings: Settings) -> bool:
    """A night of play chips has a box only if other cash was booked."""
    return settings.chips is not Chips.PLAY or bool(summary.other_cash or summary.cash_found)


class Box(NamedTuple):
    opening_float: Decimal
    expected: Decimal
    counted: Decimal
    # None if the box was never counted in this currency.
    last_counted: Decimal | None = None

    @property
    def float_moved(self) -> Decimal | None:
        return None if self.last_counted is None else self.opening_float - self.last_counted

    @property
    def over(self) -> Decimal:
        return self.counted - self.expected


def counted_box(closing: Entry) -> Box | None:
    """None on a night of play chips and no cash."""
    amounts = {name: Decimal(closing.data[name]) for name in Box._fields if name in closing.data}
    return Box(**amounts) if amounts else None


def last_count(session: Session) -> Decimal | None:
    """In today's currency, however long ago, so that a night of play chips hides no shortfall."""
    settings = read_settings(session)
    closings = (
        select(JournalEntry.body, JournalEntry.hash)
        .where(JournalEntry.kind == EntryKind.NIGHT)
        .order_by(JournalEntry.number.desc())
    )
    for row in session.execute(closings).all():
        said = Entry.parse(*row).data
        if "counted" in said and said.get("currency") == settings.box_currency:
            return Decimal(said["counted"])
    return None


def cash_on_earlier_days(session: Session, night: Night) -> Decimal:
    """What the box gained between the last closing and the day of this night's first game."""
    if night.began_at is None:
        return Decimal(0)
    settings = read_settings(session)
    morning = start_of_night(day_of_night(night.began_at, settings.zone), settings.zone)
    through = max(night.after_entry, last_before(session, morning))
    summary = summarise(session, night.after_entry, through)
    return cash_taken(summary, settings.cash_value) - summary.cash_found


def reckon_box(session: Session, night: Night, count: Count) -> Box:
    """The journal keeps a reversed difference, and cash booked on earlier days, apart from the
    float. So a float that allows for them has them taken out, or they would be counted twice."""
    summary, last = summarise_night(session, night), last_count(session)
    opening_float, found = count.opening_float, summary.cash_found
    if opening_float - (last or 0) not in (0, found):
        opening_float -= cash_on_earlier_days(session, night)
    if count.float_is_amended or opening_float - found == last:
        opening_float -= found
    expected = opening_float + cash_taken(summary, read_settings(session).cash_value)
    return Box(opening_float, expected, count.counted, last)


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
    end_every_duty(books, actor)
    draft = Draft(EntryKind.NIGHT, data={"night": night.id})
    if needs_count(summarise_night(session, night), settings):
        box = reckon_box(session, night, count)
        # First, since the page takes any refusal to mean that the difference has been shown.
        if box.over:
            books.post(_difference(box, count.reason, settings, books.balance(HOUSE)), actor.id)
        draft = _counted_night(night, box, count.float_reason, settings)
    entry = books.post(draft, actor.id)
    keep_ranking(session, night)
    queue.drop_all(session)
    call_off_last_games(session, actor, now)
    night.closing_entry = entry.number
    session.add(Night(id=night.id + 1, after_entry=entry.number, is_stopped=True))
    touch_room(session)
    return entry


def _counted_night(night: Night, box: Box, reason: str, settings: Settings) -> Draft:
    """A float that is not the last count needs a reason, or it could hide any shortfall."""
    data = {"night": night.id, **value_terms(settings)}
    if settings.box_currency:
        data["currency"] = settings.box_currency
    data |= {name: f"{cash:f}" for name, cash in box._asdict().items() if cash is not None}
    if box.last_counted is None or not box.float_moved:
        return Draft(EntryKind.NIGHT, data=data)
    if not reason.strip():
        last = money(box.last_counted, settings.box_currency)
        raise FloatDiffers(
            f"The box held {last} when it was last counted. "
            "Say why tonight began with a different amount.",
            "float_reason",
        )
    return Draft(EntryKind.NIGHT, data=data, note=require_reason(reason, "float_reason"))


def _difference(box: Box, reason: str, settings: Settings, bankroll: int) -> Draft:
    """The house bears it, to the nearest chip. Play chips are worth no money, so none move."""
    if not reason.strip():
        expected = money(box.expected, settings.box_currency)
        by = money(abs(box.over), settings.box_currency)
        way = "over" if box.over > 0 else "short"
        raise BoxDiffers(
            f"The books expect {expected}, so the box is {by} {way}. "
            "Count again, or give a reason and the difference will be booked.",
            "reason",
        )
    data = {"player": None, "method": "cash", "over": f"{box.over:f}"}
    if settings.chips is Chips.PLAY:
        data["currency"] = settings.currency
        return Draft(
            EntryKind.DIFFERENCE, [Leg(HOUSE, 0), Leg(CASH, 0)], data, require_reason(reason)
        )
    chips = round(box.over / (settings.cash_value or 1))
    ledger.require_amount(abs(chips), "counted", least=0)
    if bankroll + chips < 0:
        raise NotEnoughChips(
            f"The box is {-chips:,} chips short, and the bankroll has only {bankroll:,} to bear "
            "it. Count again, or first add chips to the bankroll at no charge.",
            "counted",
        )
    legs = [Leg(HOUSE, chips), Leg(CASH, -chips)]
    return Draft(EntryKind.DIFFERENCE, legs, data, require_reason(reason))
