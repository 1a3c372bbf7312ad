"""What did we make? Money taken, paid out, spent, kept and owed, by night, month and year."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bank.cashier.other_money import Purpose
from bank.cashier.settings import chips_draft
from bank.cashier.transfers import Method
from bank.ledger import CASH, HOUSE, Entry, EntryKind
from bank.ledger.journal import Filter, head, last_before, read_page, time_of
from bank.reports.balances import balance_after
from bank.reports.periods import Flows, flows_between
from bank.seasons.calendar import day_of_night, start_of_night
from bank.store.models import Balance, Night
from bank.store.settings import Chips, read_settings

_NOTHING = Decimal(0)
_OF_VALUE = {"chip_value", "currency"}


@dataclass
class Figures:
    """In one currency, by cash and debit/credit together, and net of reversals."""

    # From players, for chips.
    sold: Decimal = _NOTHING
    donated: Decimal = _NOTHING
    tickets: Decimal = _NOTHING
    paid_out: Decimal = _NOTHING
    spent: Decimal = _NOTHING
    # Below nothing if the box was short.
    over: Decimal = _NOTHING
    # How much more is owed than at the start.
    newly_owed: Decimal = _NOTHING
    # These two are the club's own money changing places, so neither is income or spending.
    into_bankroll: Decimal = _NOTHING
    banked: Decimal = _NOTHING

    @property
    def taken(self) -> Decimal:
        return self.sold + self.donated + self.tickets

    @property
    def kept(self) -> Decimal:
        return self.taken - self.paid_out - self.spent + self.over

    @property
    def made(self) -> Decimal:
        return self.kept - self.newly_owed

    def __add__(self, other: "Figures") -> "Figures":
        return Figures(**{name: mine + getattr(other, name) for name, mine in vars(self).items()})


class Row(NamedTuple):
    # A night's own day, or the first of a month or year.
    day: date
    # None where chips were sold with no value named, so that the figures are in chips.
    currency: str | None
    figures: Figures
    # At the end: the worth of the chips that players may cash out, jackpots included.
    owed: Decimal
    night: int | None = None
    is_open: bool = False
    # Play chips, and no money of any other kind.
    is_for_fun: bool = False
    # Booked after one night, in an earlier month than the next. It is in that night's report.
    is_between_nights: bool = False


class Takings(NamedTuple):
    """Latest first. A period in which two currencies were used has a row for each."""

    year: int
    # Of that year.
    nights: list[Row]
    months: list[Row]
    # All of them.
    years: list[Row]


class Counted(NamedTuple):
    """What the journal says of a night, or a part of one. Once it is closed, it never changes."""

    flows: Flows
    # Chips that are not the house's, at its end.
    held: int


class _Part(NamedTuple):
    day: date
    after: int
    through: int


def takings(session: Session, year: int | None, now: datetime, seen: dict[str, Counted]) -> Takings:
    """With no year, the latest. `seen` keeps closed nights between calls."""
    nights = list(_nights(session, now, seen))
    paid = [row for row in nights if not row.is_for_fun]
    years = _totals(paid, lambda day: day.replace(month=1, day=1))
    for_fun = {row.day.year for row in nights} - {row.day.year for row in years}
    years += [Row(date(each, 1, 1), None, Figures(), _NOTHING, is_for_fun=True) for each in for_fun]
    years.sort(key=lambda row: row.day)
    year = year or (nights[-1].day if nights else now).year
    months = _totals((row for row in paid if row.day.year == year), lambda day: day.replace(day=1))
    shown = [row for row in nights if row.day.year == year]
    return Takings(year, shown[::-1], months[::-1], years[::-1])


def _totals(nights: Iterable[Row], start_of: Callable[[date], date]) -> list[Row]:
    totals: dict[tuple[date, str | None], Row] = {}
    for night in nights:
        key = start_of(night.day), night.currency
        earlier = totals[key].figures if key in totals else Figures()
        totals[key] = Row(*key, earlier + night.figures, night.owed)
    return list(totals.values())


def _nights(session: Session, now: datetime, seen: dict[str, Counted]) -> Iterator[Row]:
    settings, last = read_settings(session), head(session)[0]
    closings = {entry.number: entry for entry in _all(session, EntryKind.NIGHT, last)}
    said = _all(session, EntryKind.CHIPS, last)
    was_owed: dict[str | None, Decimal] = {}
    nights = select(Night.id, Night.after_entry, Night.closing_entry, Night.began_at)
    for night, after, through, began_at in session.execute(nights.order_by(Night.id)).all():
        if closing := closings.get(through or 0):
            terms = _terms_at(closing, said)
        else:
            terms = dict(chips_draft(settings).data)
            if settings.box_currency:
                terms["currency"] = settings.box_currency
        day = day_of_night(began_at or (closing.dated if closing else now), settings.zone)
        for part in _by_month(session, _Part(day, after, through or last), settings.zone):
            if closing:
                key = f"{closing.hash} {part.after} {part.through}"
                counted = seen[key] = seen.get(key) or _count(session, part)
            else:
                counted = _count(session, part, is_so_far=part.day == day)
            by_currency, currency = _in_money(counted.flows, closing, terms), terms.get("currency")
            is_owed = terms["chips"] == Chips.SOLD and counted.held
            owed = {currency: counted.held * Decimal(terms.get("chip_value", 1))} if is_owed else {}
            for each in owed | was_owed:
                by_currency[each].newly_owed = owed.get(each, _NOTHING) - was_owed.get(each, 0)
            was_owed = owed
            busy = {each: figures for each, figures in by_currency.items() if figures != Figures()}
            if busy or (part.day == day and (closing or began_at)):
                for each, figures in (busy or {currency: Figures()}).items():
                    yield Row(
                        part.day,
                        each,
                        figures,
                        owed.get(each, _NOTHING),
                        night,
                        is_open=not closing,
                        is_for_fun=not busy and terms["chips"] == Chips.PLAY,
                        is_between_nights=part.day != day,
                    )


def _by_month(session: Session, night: _Part, zone: tzinfo) -> Iterator[_Part]:
    """Oldest first. An expense in December stays there, though the next night is in January."""
    cut = last_before(session, start_of_night(night.day.replace(day=1), zone))
    if night.after < cut <= night.through and (moment := time_of(session, cut)):
        yield from _by_month(session, _Part(day_of_night(moment, zone), night.after, cut), zone)
        night = night._replace(after=cut)
    yield night


def _all(session: Session, kind: EntryKind, last: int) -> list[Entry]:
    """Oldest first."""
    return [line.entry for line in read_page(session, Filter(kind=kind), size=last).lines[::-1]]


def _count(session: Session, part: _Part, is_so_far: bool = False) -> Counted:
    """As in a report, a running game's fees are the house's until it ends."""
    held = -balance_after(session, CASH, part.through) - balance_after(session, HOUSE, part.through)
    if is_so_far:
        in_games = select(func.sum(Balance.chips)).where(Balance.account.startswith("escrow:"))
        held -= int(session.scalar(in_games) or 0)
    return Counted(flows_between(session, part.after, part.through), held)


def _terms_at(closing: Entry, said: list[Entry]) -> dict[str, str]:
    """What a night's chips were for, and their value if they have one."""
    before = [entry.data["chips"] for entry in said if entry.number < closing.number]
    unsaid = Chips.SOLD if "counted" in closing.data else Chips.PLAY
    terms = {"chips": before[-1] if before else unsaid}
    if "currency" in closing.data:
        return terms | {key: closing.data[key] for key in closing.data.keys() & _OF_VALUE}
    # A value named later is what those chips were sold for.
    later = next((dict(entry.data) for entry in said if entry.number > closing.number), terms)
    return later if later["chips"] == terms["chips"] else terms


def _in_money(
    flows: Flows, closing: Entry | None, terms: dict[str, str]
) -> defaultdict[str | None, Figures]:
    by_currency: defaultdict[str | None, Figures] = defaultdict(Figures)
    figures, value = by_currency[terms.get("currency")], Decimal(terms.get("chip_value", 1))
    for till, flow in flows.tills.items():
        if till.method == Method.FREE:
            continue
        if till.is_bankroll:
            figures.into_bankroll += (flow.taken_in - flow.paid_out) * value
        else:
            figures.sold += flow.taken_in * value
            figures.paid_out += flow.paid_out * value
    figures.over = flows.cash_over + flows.cash_found
    if closing and "currency" not in closing.data:
        # That box was counted in chips.
        figures.over *= value
    for other, gained in flows.other_money.items():
        figures = by_currency[other.currency]
        match other.purpose:
            case Purpose.DONATION:
                figures.donated += gained
            case Purpose.TICKET:
                figures.tickets += gained
            case Purpose.EXPENSE:
                figures.spent -= gained
            case Purpose.BANKED:
                figures.banked -= gained
    return by_currency


_COLUMNS = (
    *("taken", "paid_out", "spent", "over", "kept", "owed", "made"),
    *("sold", "donated", "tickets", "into_bankroll", "banked"),
)
_HEADINGS = (
    *("Taken", "Paid out", "Spent", "Over or short", "Kept", "Owed", "Made"),
    *("Taken for chips", "Donations", "Tickets", "Put into the bankroll", "Taken to the bank"),
)


def takings_csv(found: Takings) -> bytes:
    """The page's rows. The first column tells nights from their totals."""
    output = io.StringIO()
    write_row = csv.writer(output).writerow
    write_row(("Period", "First day", "Night", "Currency", *_HEADINGS))
    for period, rows in (("Night", found.nights), ("Month", found.months), ("Year", found.years)):
        for row in rows:
            amounts = (getattr(row if name == "owed" else row.figures, name) for name in _COLUMNS)
            what = "Open night" if row.is_open else period
            what = "Between nights" if row.is_between_nights else what
            unit = "play chips" if row.is_for_fun else row.currency or "chips"
            write_row((what, row.day, row.night, unit, *(f"{each:zf}" for each in amounts)))
    # Without the byte-order mark, Excel does not read the file as UTF-8.
    return output.getvalue().encode("utf-8-sig")
