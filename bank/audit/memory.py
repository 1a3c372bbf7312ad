"""What the checker remembers as it reads. A game of derived dice leaves one bit behind."""

from array import array
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bank.audit.report import Findings, Restore
from bank.ledger import CASH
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


class Published(NamedTuple):
    document: Data
    odds: Odds
    # By fee. Exact fractions are too slow to work out again for every entry.
    reserves: dict[int, int]

    def reserve(self, fee: int) -> int:
        if (reserve := self.reserves.get(fee)) is None:
            self.odds.require_fee(fee)
            reserve = self.reserves[fee] = self.odds.reserve(fee)
        return reserve


@dataclass(slots=True)
class PaidSeat:
    fee: int
    reserve: int
    seed_hash: str | None
    legs: Legs
    payout: int = 0


@dataclass(slots=True)
class OpenGame:
    # The data of its first fee, which fixes the terms for everyone.
    terms: Data
    published: Published
    # By account id, in seat order, so that later seats move up when someone leaves.
    seats: dict[int, PaidSeat]
    # Who entered its real dice, once it has ended.
    scorers: list[int] | None = None


class Held(NamedTuple):
    table: int
    fee: int
    payout: int


class NumberSet:
    """A bitmap in pages, so that one wild number costs one page."""

    def __init__(self) -> None:
        self._pages: dict[int, int] = {}

    def add(self, number: int) -> None:
        page = number >> 10
        self._pages[page] = self._pages.get(page, 0) | 1 << (number & 1023)

    def __contains__(self, number: int) -> bool:
        return bool(self._pages.get(number >> 10, 0) >> (number & 1023) & 1)


class Reversibles:
    """Entries between one account and the cash box. Any may be reversed, so they are packed."""

    def __init__(self) -> None:
        self._numbers = array("q")
        self._amounts = array("q")
        # None once it has been reversed.
        self._accounts: list[str | None] = []
        self._names: dict[str, str] = {}

    def add(self, number: int, account: str, amount: int) -> None:
        self._numbers.append(number)
        self._amounts.append(amount)
        self._accounts.append(self._names.setdefault(account, account))

    def take(self, number: int) -> Legs | None:
        """That entry's legs, the first time that they are asked for."""
        place = bisect_left(self._numbers, number)
        if number not in self._numbers[place : place + 1]:
            return None
        account, self._accounts[place] = self._accounts[place], None
        amount = self._amounts[place]
        return None if account is None else {account: amount, CASH: -amount}


@dataclass(slots=True)
class Memory:
    findings: Findings = field(default_factory=Findings)
    # Of the entry being read.
    number: int = 0
    at: str = ""
    actor: int | None = None
    public_key: str | None = None
    # An account at zero is dropped.
    balances: Legs = field(default_factory=dict)
    odds: dict[int, Published] = field(default_factory=dict)
    open_games: dict[int, OpenGame] = field(default_factory=dict)
    finished: NumberSet = field(default_factory=NumberSet)
    # By game and account id.
    held: dict[tuple[int, int], Held] = field(default_factory=dict)
    reversibles: Reversibles = field(default_factory=Reversibles)
    games_ended: int = 0
    # Settled real-dice games, packed, by number.
    correctable: dict[int, bytes] = field(default_factory=dict)
    nights_closed: int = 0
    restores: list[Restore] = field(default_factory=list)
    # Set by an entry that ends or corrects a game, for the check of its record.
    recorded: OpenGame | None = None
