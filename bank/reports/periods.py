"""What happened between two entries, added up from the journal itself."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from bank.cashier.other_money import Purpose, money_gained
from bank.cashier.reversals import served_by
from bank.cashier.settings import value_terms_at
from bank.ledger import CASH, HOUSE, Entry, EntryKind
from bank.ledger.journal import read_line
from bank.ledger.kinds import Heading, Trait
from bank.ledger.names import jackpot_table, owner_of
from bank.reports.balances import Position, position_after
from bank.reports.charity import amount_raised
from bank.reports.jackpots import JackpotReport, bears_on_a_win, report_jackpots
from bank.store.models import EntryTime, JournalEntry, Note, OddsVersion

# The kinds of entry that bring money or chips into the bank, or take them out.
_OF_MONEY = {kind for kind in EntryKind if Trait.REVERSIBLE in kind.traits} | {EntryKind.REVERSAL}


class Till(NamedTuple):
    is_bankroll: bool
    method: str
    cashier: int | None


class MoneyTill(NamedTuple):
    purpose: Purpose
    method: str
    cashier: int | None
    currency: str


@dataclass
class Flow:
    taken_in: int = 0
    paid_out: int = 0


class Share(NamedTuple):
    """One night's part in a period."""

    games: int
    fees: int
    payouts: int
    into_jackpots: int
    differences: int
    cash_found: Decimal
    # None for what follows the period's last closing.
    closing: Entry | None

    @property
    def result(self) -> int:
        return self.fees - self.payouts - self.into_jackpots


@dataclass(kw_only=True)
class Flows:
    """What came in and went out, whatever was played with it."""

    # Net of reversals and corrections, which count at the till that made the mistake.
    tills: defaultdict[Till, Flow] = field(default_factory=lambda: defaultdict(Flow))
    # Money that bought no chips, likewise. Negative where it went out.
    other_money: defaultdict[MoneyTill, Decimal] = field(
        default_factory=lambda: defaultdict(Decimal)
    )
    # Cash over (+) or short (-) when nights closed, in chips and net of reversals.
    differences: int = 0
    # What reversing such entries says has come back to the box, exactly.
    cash_found: Decimal = Decimal(0)
    # What the box was over or short by, exactly, before any reversal.
    cash_over: Decimal = Decimal(0)


@dataclass
class Summary(Flows):
    opening: Position
    closing: Position
    first: Entry | None = None
    last: Entry | None = None
    games: int = 0
    # Net of fees returned.
    fees: int = 0
    payouts: int = 0
    # What jackpots gained, less what left them. The house pays as chips go in, not as they are won.
    into_jackpots: int = 0
    # Parts of the house's result: what it took from pots, and what it added to them.
    rake: int = 0
    added: int = 0
    # A chip's value changed after money had changed hands, so one rate would not hold for all.
    is_revalued: bool = False
    # In words. None unless chips were for charity.
    raised: str | None = None
    # They add up to the figures above.
    shares: list[Share] = field(default_factory=list)
    # Games scored with real dice, by each person who entered frames.
    real_dice: Counter[int | None] = field(default_factory=Counter)
    notable: list[Entry] = field(default_factory=list)
    jackpots: list[JackpotReport] = field(default_factory=list)

    @property
    def result(self) -> int:
        return self.fees - self.payouts - self.into_jackpots

    @property
    def nights(self) -> list[Entry]:
        return [share.closing for share in self.shares if share.closing]

    @property
    def has_money(self) -> bool:
        return any(self.flow(method) != Flow() for method in ("cash", "card"))

    @property
    def other_cash(self) -> dict[Purpose, Decimal]:
        """What the box has gained by each purpose. One night's cash is in one currency."""
        gains = dict.fromkeys(Purpose, Decimal(0))
        for till, gained in self.other_money.items():
            gains[till.purpose] += gained if till.method == "cash" else 0
        return {purpose: gained for purpose, gained in gains.items() if gained}

    def flow(self, method: str | None = None) -> Flow:
        flows = [flow for till, flow in self.tills.items() if method in (None, till.method)]
        return Flow(sum(each.taken_in for each in flows), sum(each.paid_out for each in flows))


def summarise(session: Session, after: int, through: int) -> Summary:
    summary = Summary(position_after(session, after), position_after(session, through))
    summary.raised = amount_raised(session, after, through)
    versions = session.scalars(select(OddsVersion))
    pots = {each.id: each.odds.terms for each in versions if each.odds.terms.is_among_players}
    rows = (
        select(JournalEntry.body, JournalEntry.hash, Note.text, EntryTime.at)
        .select_from(JournalEntry)
        .outerjoin(Note)
        .outerjoin(EntryTime)
        .where(JournalEntry.number > after, JournalEntry.number <= through)
        .order_by(JournalEntry.number)
    )
    jackpot_entries = []
    for row in session.execute(rows.execution_options(yield_per=1000)):
        entry = summary.last = Entry.parse(*row)
        summary.first = summary.first or entry
        to_players = sum(leg.amount for leg in entry.legs if owner_of(leg.account))
        if entry.kind.heading is Heading.FEES:
            summary.fees -= to_players
        elif entry.kind.heading is Heading.PAYOUTS:
            summary.payouts += to_players
            summary.into_jackpots += sum(n for account, n in entry.legs if jackpot_table(account))
        elif entry.kind in _OF_MONEY:
            _count_money(session, summary, entry)
        if entry.kind is EntryKind.SETTLEMENT:
            summary.games += 1
            summary.real_dice.update(entry.data.get("entered_by", ()))
            if pot := pots.get(entry.data["odds"]):
                summary.rake += entry.amount(HOUSE)
                summary.added += pot.added
        if entry.kind is EntryKind.CHIPS and summary.has_money:
            before = value_terms_at(session, entry.number - 1)
            summary.is_revalued |= before != value_terms_at(session, entry.number)
            summary.notable.append(entry)
        if entry.kind is EntryKind.NIGHT:
            summary.shares.append(_unshared(summary, entry))
        is_empty_void = entry.kind is EntryKind.VOID and not to_players
        if Trait.NOTABLE in entry.kind.traits and not is_empty_void:
            summary.notable.append(entry)
        if bears_on_a_win(entry):
            jackpot_entries.append(entry)
    summary.jackpots = report_jackpots(session, jackpot_entries, after, through)
    if any(rest := _unshared(summary, None)):
        summary.shares.append(rest)
    return summary


def flows_between(session: Session, after: int, through: int) -> Flows:
    """That part of a summary, without reading any game's entries."""
    rows = select(JournalEntry.body, JournalEntry.hash).where(
        JournalEntry.kind.in_(_OF_MONEY),
        JournalEntry.number > after,
        JournalEntry.number <= through,
    )
    flows = Flows()
    for row in session.execute(rows).all():
        _count_money(session, flows, Entry.parse(*row))
    return flows


def _unshared(summary: Summary, closing: Entry | None) -> Share:
    shares = summary.shares
    return Share(
        summary.games - sum(share.games for share in shares),
        summary.fees - sum(share.fees for share in shares),
        summary.payouts - sum(share.payouts for share in shares),
        summary.into_jackpots - sum(share.into_jackpots for share in shares),
        summary.differences - sum(share.differences for share in shares),
        summary.cash_found - sum(share.cash_found for share in shares),
        closing,
    )


def _count_other_money(session: Session, flows: Flows, entry: Entry) -> None:
    data = entry.data
    original = read_line(session, data["reverses"]).entry if "reverses" in data else entry
    till = MoneyTill(Purpose(data["purpose"]), data["method"], original.actor, data["currency"])
    flows.other_money[till] += money_gained(entry)


def _count_money(session: Session, flows: Flows, entry: Entry) -> None:
    if "purpose" in entry.data:
        _count_other_money(session, flows, entry)
        return
    is_reversal = entry.kind is EntryKind.REVERSAL
    original = read_line(session, entry.data["reverses"]).entry if is_reversal else entry
    if original.kind.heading is Heading.CASH_DIFFERENCES:
        flows.differences += entry.amount(HOUSE)
        flows.cash_over += 0 if is_reversal else Decimal(entry.data["over"])
        flows.cash_found -= Decimal(original.data["over"]) if is_reversal else 0
        return
    cashier = served_by(session, original)
    flow = flows.tills[Till(original.data["player"] is None, original.data["method"], cashier)]
    if original.kind.heading is Heading.CHIPS_IN:
        flow.taken_in -= entry.amount(CASH)
    else:
        flow.paid_out += entry.amount(CASH)
