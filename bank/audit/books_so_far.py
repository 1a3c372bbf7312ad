"""What the checker remembers as it reads. A game of derived dice leaves one bit behind."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from bank.audit.report import Findings, Restore
from bank.odds import Odds

Legs = dict[str, int]
Data = dict[str, Any]


class Malformed(Exception):
    """Raised with a subject, what was expected and what was found: no more can be checked."""


def whole(data: Data, key: str) -> int:
    value = data.get(key)
    if type(value) is not int or value < 1:
        raise Malformed(f"its {key}", "a number from 1 up", value)
    return value


def is_text(value: object) -> bool:
    return type(value) is str and value != ""


class Published(NamedTuple):
    document: Data
    odds: Odds


@dataclass(slots=True)
class PaidSeat:
    fee: int
    reserve: int
    seed_hash: str | None
    legs: Legs
    payout: int = 0


class JackpotPart(NamedTuple):
    """What the account held when a game settled, what that game's entries have added to it since,
    and who has won it."""

    held: int
    moved: int
    winners: list[int]


@dataclass(slots=True)
class OpenGame:
    # The data of its first fee, which fixes the terms for everyone.
    terms: Data
    published: Published
    # By account id, in seat order, so that later seats move up when someone leaves.
    seats: dict[int, PaidSeat]
    # Who entered its real dice, once it has ended.
    scorers: list[int] | None = None
    # Once it has settled, if its odds have a jackpot.
    jackpot: JackpotPart | None = None


class Held(NamedTuple):
    table: int
    fee: int
    payout: int
    # The part that goes back there if it is declined.
    from_jackpot: int


class NumberSet:
    """A bitmap in pages, so that one wild number costs one page."""

    def __init__(self) -> None:
        self._pages: dict[int, int] = {}

    def add(self, number: int) -> None:
        page = number >> 10
        self._pages[page] = self._pages.get(page, 0) | 1 << (number & 1023)

    def __contains__(self, number: int) -> bool:
        return bool(self._pages.get(number >> 10, 0) >> (number & 1023) & 1)


class Transferred(NamedTuple):
    account: str
    method: str
    # Only of a difference in the cash box.
    over: Decimal | None = None


class OtherMoney(NamedTuple):
    purpose: str
    amount: Decimal
    currency: str
    method: str


class Reversal(NamedTuple):
    number: int
    reverses: int
    account: str
    of_a_deposit: bool


class Reversibles:
    """Entries between one account and the cash box. Any may be reversed, so they are packed."""

    def __init__(self) -> None:
        self._numbers = array("q")
        self._amounts = array("q")
        # None once it has been reversed.
        self._transfers: list[Transferred | None] = []
        self._shared: dict[Transferred, Transferred] = {}

    def add(self, number: int, transfer: Transferred, amount: int) -> None:
        self._transfers.append(self._shared.setdefault(transfer, transfer))
        self._numbers.append(number)
        self._amounts.append(amount)

    def take(self, number: int) -> tuple[Transferred, int] | None:
        """That entry and what its account gained, the first time that they are asked for."""
        place = bisect_left(self._numbers, number)
        if number not in self._numbers[place : place + 1]:
            return None
        transfer, self._transfers[place] = self._transfers[place], None
        return None if transfer is None else (transfer, self._amounts[place])


@dataclass(slots=True)
class CashBox:
    # As the last `chips` entry had them.
    chips: str | None = None
    chip_value: Decimal | None = None
    currency: str | None = None
    # The latest in each currency.
    counts: dict[str | None, Decimal] = field(default_factory=dict)
    # Since the last night closed: chips bought for cash less those cashed out, money that
    # reversed differences say has turned up, and the difference booked.
    chips_bought: int = 0
    found: Decimal = Decimal(0)
    over: Decimal = Decimal(0)
    # Also since then, by currency: the cash that bought no chips, less what went out.
    other_cash: defaultdict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))


@dataclass(slots=True)
class BooksSoFar:
    findings: Findings = field(default_factory=Findings)
    # Of the entry being read.
    number: int = 0
    at: str = ""
    actor: int | None = None
    has_note: bool = False
    public_key: str | None = None
    # An account at zero is dropped.
    balances: Legs = field(default_factory=dict)
    odds: dict[int, Published] = field(default_factory=dict)
    # Each table's odds version, from its first `table` entry on.
    tables: dict[int, int] = field(default_factory=dict)
    open_games: dict[int, OpenGame] = field(default_factory=dict)
    finished: NumberSet = field(default_factory=NumberSet)
    # By game and account id.
    held: dict[tuple[int, int], Held] = field(default_factory=dict)
    reversibles: Reversibles = field(default_factory=Reversibles)
    # By entry number, until it is reversed.
    other_money: dict[int, OtherMoney] = field(default_factory=dict)
    # The latest transfer to be reversed, and the reversal that a correcting deposit needs next.
    last_reversal: Reversal | None = None
    reversal_due: Reversal | None = None
    games_ended: int = 0
    # Settled real-dice games by number, as JSON, which takes far less memory.
    correctable: dict[int, str] = field(default_factory=dict)
    nights_closed: int = 0
    box: CashBox = field(default_factory=CashBox)
    restores: list[Restore] = field(default_factory=list)
    # Set by an entry that ends or corrects a game, for the check of its record.
    recorded: OpenGame | None = None
    # The ledger's name for each merged account, and for the one that it went into.
    merged: dict[str, str] = field(default_factory=dict)
    bankers: set[int] = field(default_factory=set)
    on_duty: set[int] = field(default_factory=set)

    def heir(self, account: str) -> str:
        """Where an account's chips go now."""
        while account in self.merged:
            account = self.merged[account]
        return account
