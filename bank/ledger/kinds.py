"""Every kind of entry, with its wording and its place in reports.

Its audit rule stands apart, in `bank.audit.entries`.
"""

from collections.abc import Callable, Mapping
from enum import Enum, Flag, StrEnum, auto
from typing import Any, NamedTuple, Self

from bank.ledger.names import HOUSE, held_account, player_account


class Heading(Enum):
    """Where reports, and a player's own summary, count the chips that an entry moves."""

    CHIPS_IN = auto()
    CHIPS_OUT = auto()
    FEES = auto()
    PAYOUTS = auto()
    CASH_DIFFERENCES = auto()
    # Between two accounts of one person's, so no report's figures change.
    MERGES = auto()
    # Wherever the entry that it undoes was counted, if that is known.
    REVERSALS = auto()


class Trait(Flag):
    NONE = 0
    # Listed one by one in reports.
    NOTABLE = auto()
    REVERSIBLE = auto()
    # Shown on its game's page. Its reason is only for overseers and the players concerned.
    RULING = auto()
    # No choice of the staff's, so left off the Staff page. AT_STAFFS_DISCRETION must agree.
    ROUTINE = auto()


class Facts(NamedTuple):
    data: Mapping[str, Any]
    legs: Mapping[str, int]
    # The player whose statement it is on, if any.
    reader: int | None


# A format string, or a function that chooses one. It may name any field of the entry's data, and
# {person} for its account, {into_name}, {table_name}, {to_name}, {price} for its chip value, and
# {sum} for its amount of money. {method} is in words.
Wording = str | Callable[[Facts], str]


def _deposit(entry: Facts) -> str:
    if entry.data["player"] is None:
        return "Into the bankroll ({method})"
    return "Chips given" if entry.data["method"] == "free" else "Buy-in ({method})"


def _withdrawal(entry: Facts) -> str:
    if entry.data["player"] is None:
        return "Out of the bankroll ({method})"
    return "Chips given back" if entry.data["method"] == "free" else "Cash-out ({method})"


def _settlement(entry: Facts) -> str:
    if entry.reader is None:
        return "Game {game} settled"
    if held := entry.legs.get(held_account(entry.data["game"], entry.reader)):
        return f"Game {{game}}: {held:,} held for the banker's release"
    is_paid = entry.legs.get(player_account(entry.reader))
    return "Game {game}: payout" if is_paid else "Game {game}: no prize"


def _odds(entry: Facts) -> str:
    if not entry.data["risk_accepted"]:
        return "Odds version {odds} published"
    best_return = float(entry.data["best_return"])
    # The entry has only the return at the smallest fee, and this one needed no warning.
    if 0.75 < best_return < 1:
        return (
            "Odds version {odds} published, though warned of a return under 75% at the largest fee"
        )
    return f"Odds version {{odds}} published, though warned of a {best_return:.1%} return"


def _table(entry: Facts) -> str:
    if "was" in entry.data:
        return "{table_name} re-priced from odds version {was} to {odds}"
    return "{table_name} opened with odds version {odds}"


def _access(entry: Facts) -> str:
    what = "card" if entry.data.get("by") == "card" else "one-time code"
    return f"A {what} was made for {{person}}"


def _chips(entry: Facts) -> str:
    purpose = {"play": "for play", "sold": "sold", "charity": "sold for charity"}
    words = f"Chips are {purpose[entry.data['chips']]}"
    return words + ", at {price} each" if "chip_value" in entry.data else words


def _money(entry: Facts) -> str:
    return {
        "donation": "Donation of {sum} ({method})",
        "ticket": "Ticket money of {sum} ({method})",
        "expense": "Expense of {sum} ({method})",
        "banked": "{sum} taken to the bank",
    }[entry.data["purpose"]]


def _reversal(entry: Facts) -> str:
    return "Entry {reverses} reversed" + (f": {_money(entry)}" if "purpose" in entry.data else "")


def _difference(entry: Facts) -> str:
    if "currency" in entry.data:
        return f"The cash box was {'short' if entry.data['over'].startswith('-') else 'over'}"
    if not (over := entry.legs.get(HOUSE)):
        return "The cash box was out by less than a chip"
    return "The cash box was over" if over > 0 else "The cash box was short"


def _jackpot(entry: Facts) -> str:
    whither = "the house" if entry.data["to"] is None else "the jackpot at {to_name}"
    return f"Jackpot chips moved from {{table_name}} to {whither}"


def _duty(entry: Facts) -> str:
    return "{person} went on desk duty" if entry.data["on"] else "{person} came off desk duty"


def _backup(entry: Facts) -> str:
    if entry.data["to"] == "download":
        return "A backup was downloaded"
    return "A second place was chosen for backups"


_RULING = Trait.NOTABLE | Trait.RULING


class EntryKind(StrEnum):
    wording: Wording
    heading: Heading | None
    traits: Trait

    def __new__(
        cls,
        name: str,
        wording: Wording = "",
        heading: Heading | None = None,
        traits: Trait = Trait.NONE,
    ) -> Self:
        kind = str.__new__(cls, name)
        kind._value_, kind.wording, kind.heading, kind.traits = name, wording, heading, traits
        return kind

    OPENED = "opened", "The books were opened", None, Trait.ROUTINE
    DEPOSIT = "deposit", _deposit, Heading.CHIPS_IN, Trait.REVERSIBLE
    WITHDRAWAL = "withdrawal", _withdrawal, Heading.CHIPS_OUT, Trait.REVERSIBLE
    MONEY = "money", _money, None, Trait.REVERSIBLE
    REVERSAL = "reversal", _reversal, Heading.REVERSALS, Trait.NOTABLE
    FEE = "fee", "Fee for game {game}", Heading.FEES, Trait.ROUTINE
    LEAVE = "leave", "Left game {game}, fee returned", Heading.FEES, Trait.ROUTINE
    SETTLEMENT = "settlement", _settlement, Heading.PAYOUTS, Trait.ROUTINE
    VOID = "void", "Game {game} voided, fees returned", Heading.FEES, _RULING
    RELEASE = "release", "Payout from game {game} released", Heading.PAYOUTS
    DECLINE = "decline", "Win in game {game} declined, fee returned", Heading.PAYOUTS, _RULING
    ODDS = "odds", _odds
    TABLE = "table", _table
    CHIPS = "chips", _chips
    ROLE = "role", "{person} made {role}"
    ACCESS = "access", _access
    ERASURE = "erasure", "Account {account}'s name was erased"
    RENAME = "rename", "{person} was renamed"
    MERGE = "merge", "{person} merged into {into_name}", Heading.MERGES, Trait.NOTABLE
    DUTY = "duty", _duty
    CORRECTION = "correction", "Game {game}'s sheet corrected", Heading.PAYOUTS, _RULING
    JACKPOT = "jackpot", _jackpot, Heading.PAYOUTS, Trait.NOTABLE
    DIFFERENCE = (
        "difference",
        _difference,
        Heading.CASH_DIFFERENCES,
        Trait.NOTABLE | Trait.REVERSIBLE,
    )
    NIGHT = "night", "Night {night} closed"
    BACKUP = "backup", _backup, None, Trait.NOTABLE
    RESTORE = "restore", "The bank was restored from a backup"

    @property
    def is_transfer(self) -> bool:
        return self.heading in (Heading.CHIPS_IN, Heading.CHIPS_OUT)
