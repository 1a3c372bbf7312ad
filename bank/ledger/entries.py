"""What an entry is, before and after it is posted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

import orjson

from bank.fairness import sha256_hex
from bank.ledger.kinds import EntryKind
from bank.refusals import BadAmount
from bank.words import _

MOST_CHIPS = 1_000_000_000
NO_HASH = "0" * 64


class Leg(NamedTuple):
    account: str
    amount: int


@dataclass(frozen=True)
class Draft:
    kind: EntryKind
    # A leg of zero is kept: it puts a lost game on the player's statement.
    legs: Sequence[Leg] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    note: str | None = None


@dataclass(frozen=True)
class Entry:
    number: int
    hash: str
    at: datetime
    kind: EntryKind
    # None for the service itself and for the command line.
    actor: int | None
    legs: tuple[Leg, ...]
    data: Mapping[str, Any]
    note: str | None = None
    # Only where a wrong clock has spoilt `at`, which never goes back.
    clock_at: datetime | None = None

    @property
    def dated(self) -> datetime:
        """The time to show, and to reckon by."""
        return self.clock_at or self.at

    @classmethod
    def parse(
        cls, body: str, entry_hash: str, note: str | None = None, clock_at: datetime | None = None
    ) -> Self:
        fields = orjson.loads(body)
        return cls(
            number=fields["number"],
            hash=entry_hash,
            at=datetime.fromisoformat(fields["at"]),
            kind=EntryKind(fields["kind"]),
            actor=fields["actor"],
            legs=tuple(Leg(*leg) for leg in fields["legs"]),
            data=fields["data"],
            note=note,
            clock_at=clock_at,
        )

    def amount(self, account: str) -> int:
        return sum(leg.amount for leg in self.legs if leg.account == account)


def timestamp(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def note_hash(salt: str, text: str) -> str:
    return sha256_hex(f"{salt}:{text}".encode())


def require_amount(amount: object, field: str = "amount", *, least: int = 1) -> int:
    if type(amount) is not int or not least <= amount <= MOST_CHIPS:
        raise BadAmount(
            _(
                "Use a whole number of chips from %(least)s to %(most)s.",
                least=least,
                most=MOST_CHIPS,
            ),
            field,
        )
    return amount
