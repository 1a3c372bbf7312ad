"""Journal entries in words, and finding them by any name that they show."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

from flask import request
from sqlalchemy import or_, select

from bank.accounts import Role
from bank.accounts.duty import has_done_duty
from bank.accounts.merged_accounts import every_id_of, old_accounts, once_called
from bank.accounts.names import search_key
from bank.accounts.people import account_named, names_of
from bank.cashier.money import money
from bank.cashier.reversals import replacement_for
from bank.ledger import (
    CASH,
    HOUSE,
    Entry,
    EntryKind,
    escrow_account,
    jackpot_account,
    player_account,
)
from bank.ledger.journal import (
    Filter,
    Line,
    done_by,
    duty_of,
    held_for,
    in_escrow,
    paid_by,
    read_page,
    with_leg,
)
from bank.ledger.kinds import Facts
from bank.ledger.names import jackpot_table, owner_of
from bank.refusals import BadInput, NotFound, Refusal
from bank.reports.periods import Summary
from bank.store.models import Account
from bank.tables.managing import get_table, list_tables
from bank.web.bidi import isolated
from bank.web.context import reading
from bank.web.limits import id_argument
from bank.web.views.figures import signed
from bank.words import _, pgettext

_MOST_NAMED = 4
THE_COMPUTER = _("The computer")
CHIPS_ISSUED = "Chips issued"
# What the `cash` account stands for in one entry, by that entry's method.
SOURCES = {"cash": "Cash box", "card": "Debit/credit", "free": "No charge"}
_METHODS = {
    "cash": pgettext("how it was paid", "cash"),
    "card": pgettext("how it was paid", "debit/credit"),
    "free": pgettext("how it was paid", "no charge"),
}


class ShownLeg(NamedTuple):
    name: str
    amount: int
    # None where its running balance would mislead.
    account: str | None


def as_booked(transfer: Entry) -> str:
    chips, method = abs(transfer.amount(CASH)), _METHODS[transfer.data["method"]]
    return _("%(chips)s (%(method)s)", chips=chips, method=method)


class Names:
    """The people that some entries mention, read in one query."""

    def __init__(self, entries: Iterable[Entry], also: Iterable[int | None] = ()) -> None:
        mentioned = list(also)
        for entry in entries:
            mentioned += [entry.actor, entry.data.get("account")]
            mentioned += [owner_of(leg.account) for leg in entry.legs]
        self._names = names_of(reading(), mentioned)

    @classmethod
    def for_summary(cls, summary: Summary) -> Self:
        staff = [*(till.cashier for till in summary.tills), *summary.real_dice]
        staff += [till.cashier for till in summary.other_money]
        winners = [win.player for table in summary.jackpots for win in table.wins]
        return cls(
            [*summary.notable, *summary.nights],
            [*staff, *winners, *summary.opening.players, *summary.closing.players],
        )

    def person(self, account_id: int | None) -> str:
        return THE_COMPUTER if account_id is None else self._names[account_id]

    def account(self, account: str, in_full: bool = False) -> str:
        if owner := owner_of(account):
            return f"Held for {self._names[owner]}" if "held" in account else self._names[owner]
        if table_id := jackpot_table(account):
            return f"Jackpot at {get_table(reading(), table_id).name}"
        escrow = f"Set aside for game {account.partition(':')[2]}" if in_full else "Set aside"
        return {HOUSE: "House", CASH: CHIPS_ISSUED}.get(account, escrow)

    def legs(self, entry: Entry) -> list[ShownLeg]:
        """The ledger's `cash` falls as money comes in, and mixes the box with cards and gifts."""
        return [
            ShownLeg(SOURCES[entry.data["method"]], -amount, None)
            if account == CASH and "method" in entry.data
            else ShownLeg(self.account(account), amount, account)
            for account, amount in entry.legs
        ]

    def describe(self, entry: Entry, account: str | None = None) -> str:
        """With a player's account, from that player's side."""
        words = entry.kind.wording
        if callable(words):
            show = partial(self._show, entry.data)
            words = words(Facts(entry.data, dict(entry.legs), owner_of(account or ""), show))
        if entry.kind.is_transfer and "corrects" in entry.data:
            number = str(entry.data["corrects"])
            return _("%(what)s, in place of entry %(number)s", what=words, number=number)
        if entry.kind is EntryKind.REVERSAL and (right := replacement_for(reading(), entry)):
            return _(
                "%(what)s, to correct it from %(wrong)s to %(right)s",
                what=words,
                wrong=as_booked(entry),
                right=as_booked(right),
            )
        return words or entry.kind.capitalize()

    def _show(self, data: Mapping[str, Any], name: str) -> str:
        worked_out: dict[str, Callable[[], str]] = {
            "person": lambda: self.person(data["account"]),
            "into_name": lambda: self.person(data["into"]),
            "table_name": lambda: get_table(reading(), data["table"]).name,
            "to_name": lambda: get_table(reading(), data["to"]).name,
            "price": lambda: money(data["chip_value"], data["currency"]),
            "sum": lambda: money(data["amount"], data["currency"]),
            "method": lambda: _METHODS[data["method"]],
        }
        return worked_out[name]() if name in worked_out else str(data[name])

    def movements(self, entry: Entry) -> str:
        """Who gained or lost chips, to follow a description. The house is named only if no player
        is, since what it gets back from escrow was its own."""
        moved = [leg for leg in entry.legs if leg.amount and owner_of(leg.account)]
        moved = moved or [leg for leg in entry.legs if leg.amount and leg.account == HOUSE]
        moved = moved or [leg for leg in entry.legs if leg.amount and jackpot_table(leg.account)]
        if len(moved) > _MOST_NAMED:
            return f": {len(moved)} players, {signed(sum(leg.amount for leg in moved))} in all"
        named = ", ".join(
            f"{isolated(self.account(account))} {signed(chips)}" for account, chips in moved
        )
        return f": {named}" if named else ""


@dataclass(frozen=True)
class JournalPage:
    lines: list[Line]
    account: str | None
    names: Names
    older_url: str | None
    # Of a statement: the accounts merged into this player's, and which of them it is of.
    old_accounts: Sequence[Account] = ()
    old_account: Account | None = None


def statement_page(account_id: int) -> JournalPage:
    """A player's own entries, or with `?of=` those of an account that was merged into theirs."""
    olds = old_accounts(reading(), account_id)
    shown = next((old for old in olds if old.id == id_argument("of")), None)
    found = journal_page(Filter(player_account(shown.id if shown else account_id)))
    return replace(found, old_accounts=olds, old_account=shown)


def journal_page(chosen: Filter) -> JournalPage:
    found = read_page(reading(), chosen, id_argument("before"))
    older_url = None
    if found.older:
        arguments = urlencode(request.args.to_dict() | {"before": str(found.older)})
        older_url = f"{request.script_root}{request.path}?{arguments}"
    return JournalPage(
        found.lines, chosen.account, Names(line.entry for line in found.lines), older_url
    )


# Each one adds to a search of every entry's text.
_MOST_PEOPLE = 20
_OF_THE_BANK = {
    HOUSE: Filter(HOUSE),
    CASH: Filter(CASH),
    CHIPS_ISSUED.lower(): Filter(CASH),
    THE_COMPUTER.lower(): Filter(saying=done_by(None)),
    "set aside": Filter(saying=in_escrow()),
    **{name.lower(): Filter(CASH, saying=paid_by(method)) for method, name in SOURCES.items()},
}


def entries_naming(typed: str) -> Filter:
    """A person's whole name comes first, even if it is House, and part of a name last."""
    try:
        account = _person_called(typed)
    except Refusal:
        name = " ".join(typed.lower().split())
        if name in _OF_THE_BANK:
            return _OF_THE_BANK[name]
        if game := re.fullmatch("set aside for game ([0-9]{1,15})", name):
            return Filter(escrow_account(int(game[1])))
        for table in list_tables(reading(), only_open=False):
            if search_key(f"Jackpot at {table.name}") == search_key(name):
                return Filter(jackpot_account(table.id))
        if name.startswith("held for "):
            return Filter(saying=held_for(_person_called(name.removeprefix("held for ")).id))
        if found := _people_with(typed):
            return _entries_of(found)
        raise
    return _entries_of([account])


def _entries_of(people: Sequence[Account]) -> Filter:
    theirs = [each for person in people for each in every_id_of(reading(), person.id)]
    first = people[0]
    is_only_a_player = first.role is Role.PLAYER and not has_done_duty(reading(), first.id)
    if is_only_a_player and not first.is_erased and len(theirs) == 1:
        return Filter(player_account(first.id))
    return Filter(
        saying=or_(
            *(done_by(each) | with_leg(player_account(each)) | duty_of(each) for each in theirs)
        )
    )


def _people_with(letters: str) -> Sequence[Account]:
    if not (wanted := search_key(letters)):
        return []
    matches = Account.search_key.contains(wanted, autoescape=True)
    query = select(Account).where(matches, ~Account.is_erased).limit(_MOST_PEOPLE + 1)
    if len(found := reading().scalars(query).all()) > _MOST_PEOPLE:
        raise BadInput(f"More than {_MOST_PEOPLE} names have those letters. Type more of the name.")
    return found


def _person_called(name: str) -> Account:
    if number := re.fullmatch("former member ([0-9]{1,15})", name.lower()):
        account = reading().get(Account, int(number[1]))
        if account and account.is_erased:
            return account
    try:
        return account_named(reading(), name)
    except NotFound:
        if account := once_called(reading(), name):
            return account
        # As the checker calls people, since a saved journal holds no names.
        number = re.fullmatch("player[ :]([0-9]{1,15})", name.strip().lower())
        if number and (account := reading().get(Account, int(number[1]))):
            return account
        raise
