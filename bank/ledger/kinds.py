"""Every kind of entry, with its wording and its place in reports.

Its audit rule stands apart, in `bank.audit.entries`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, Flag, StrEnum, auto
from typing import Any, Self

from bank.ledger.names import HOUSE, held_account, player_account
from bank.words import _, joined, ngettext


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


@dataclass(frozen=True)
class Facts:
    data: Mapping[str, Any]
    legs: Mapping[str, int]
    # The player whose statement it is on, if any.
    reader: int | None
    show: Callable[[str], str]

    def __getitem__(self, name: str) -> str:
        """Any field of the data as a page shows it, or "person" for its account, "into_name",
        "table_name", "to_name", "price" for its chip value, or "sum" for its amount of money."""
        return self.show(name)


# Use `_` for whatever a player's statement or the desk can show.
Wording = str | Callable[[Facts], str]


def _deposit(entry: Facts) -> str:
    if entry.data["player"] is None:
        return f"Into the bankroll ({entry['method']})"
    if entry.data["method"] == "free":
        return _("Chips given")
    return _("Buy-in (%(method)s)", method=entry["method"])


def _withdrawal(entry: Facts) -> str:
    if entry.data["player"] is None:
        return f"Out of the bankroll ({entry['method']})"
    if entry.data["method"] == "free":
        return _("Chips given back")
    return _("Cash-out (%(method)s)", method=entry["method"])


def _fee(entry: Facts) -> str:
    return _("Fee for game %(game)s", game=entry["game"])


def _leave(entry: Facts) -> str:
    return _("Left game %(game)s, fee returned", game=entry["game"])


def _settlement(entry: Facts) -> str:
    game = entry["game"]
    if entry.reader is None:
        return f"Game {game} settled"
    if held := entry.legs.get(held_account(entry.data["game"], entry.reader)):
        return ngettext(
            "Game %(game)s: %(num)s held for the banker's release",
            "Game %(game)s: %(num)s held for the banker's release",
            held,
            game=game,
        )
    if entry.legs.get(player_account(entry.reader)):
        return _("Game %(game)s: payout", game=game)
    return _("Game %(game)s: no prize", game=game)


def _void(entry: Facts) -> str:
    return _("Game %(game)s voided, fees returned", game=entry["game"])


def _release(entry: Facts) -> str:
    return _("Payout from game %(game)s released", game=entry["game"])


def _decline(entry: Facts) -> str:
    return _("Win in game %(game)s declined, fee returned", game=entry["game"])


def _correction(entry: Facts) -> str:
    return _("Game %(game)s's sheet corrected", game=entry["game"])


def _merge(entry: Facts) -> str:
    return _("%(old_name)s merged into %(name)s", old_name=entry["person"], name=entry["into_name"])


def _odds(entry: Facts) -> str:
    published = f"Odds version {entry['odds']} published"
    if not entry.data["risk_accepted"]:
        return published
    best_return = float(entry.data["best_return"])
    # The entry has only the return at the smallest fee, and this one needed no warning.
    if 0.75 < best_return < 1:
        return f"{published}, though warned of a return under 75% at the largest fee"
    return f"{published}, though warned of a {best_return:.1%} return"


def _table(entry: Facts) -> str:
    table, odds = entry["table_name"], entry["odds"]
    if "was" in entry.data:
        return f"{table} re-priced from odds version {entry['was']} to {odds}"
    return f"{table} opened with odds version {odds}"


def _access(entry: Facts) -> str:
    what = "card" if entry.data.get("by") == "card" else "one-time code"
    return f"A {what} was made for {entry['person']}"


def _chips(entry: Facts) -> str:
    purpose = {"play": "for play", "sold": "sold", "charity": "sold for charity"}
    words = f"Chips are {purpose[entry.data['chips']]}"
    return f"{words}, at {entry['price']} each" if "chip_value" in entry.data else words


def _money(entry: Facts) -> str:
    amount, method = entry["sum"], entry["method"]
    return {
        "donation": _("Donation of %(amount)s (%(method)s)", amount=amount, method=method),
        "ticket": _("Ticket money of %(amount)s (%(method)s)", amount=amount, method=method),
        "expense": _("Expense of %(amount)s (%(method)s)", amount=amount, method=method),
        # Translators: a high-street bank, not the house.
        "banked": _("%(amount)s taken to the bank", amount=amount),
    }[entry.data["purpose"]]


def _reversal(entry: Facts) -> str:
    undone = _("Entry %(number)s reversed", number=entry["reverses"])
    return joined([undone, _money(entry)], ": ") if "purpose" in entry.data else undone


def _difference(entry: Facts) -> str:
    if "currency" in entry.data:
        return f"The cash box was {'short' if entry.data['over'].startswith('-') else 'over'}"
    if not (over := entry.legs.get(HOUSE)):
        return "The cash box was out by less than a chip"
    return "The cash box was over" if over > 0 else "The cash box was short"


def _jackpot(entry: Facts) -> str:
    whither = "the house" if entry.data["to"] is None else f"the jackpot at {entry['to_name']}"
    return f"Jackpot chips moved from {entry['table_name']} to {whither}"


def _duty(entry: Facts) -> str:
    return f"{entry['person']} {'went on' if entry.data['on'] else 'came off'} desk duty"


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
    FEE = "fee", _fee, Heading.FEES, Trait.ROUTINE
    LEAVE = "leave", _leave, Heading.FEES, Trait.ROUTINE
    SETTLEMENT = "settlement", _settlement, Heading.PAYOUTS, Trait.ROUTINE
    VOID = "void", _void, Heading.FEES, _RULING
    RELEASE = "release", _release, Heading.PAYOUTS
    DECLINE = "decline", _decline, Heading.PAYOUTS, _RULING
    ODDS = "odds", _odds
    TABLE = "table", _table
    CHIPS = "chips", _chips
    ROLE = "role", lambda entry: f"{entry['person']} made {entry['role']}"
    ACCESS = "access", _access
    ERASURE = "erasure", lambda entry: f"Account {entry['account']}'s name was erased"
    RENAME = "rename", lambda entry: f"{entry['person']} was renamed"
    MERGE = "merge", _merge, Heading.MERGES, Trait.NOTABLE
    DUTY = "duty", _duty
    CORRECTION = "correction", _correction, Heading.PAYOUTS, _RULING
    JACKPOT = "jackpot", _jackpot, Heading.PAYOUTS, Trait.NOTABLE
    DIFFERENCE = (
        "difference",
        _difference,
        Heading.CASH_DIFFERENCES,
        Trait.NOTABLE | Trait.REVERSIBLE,
    )
    NIGHT = "night", lambda entry: f"Night {entry['night']} closed"
    BACKUP = "backup", _backup, None, Trait.NOTABLE
    RESTORE = "restore", "The bank was restored from a backup"

    @property
    def is_transfer(self) -> bool:
        return self.heading in (Heading.CHIPS_IN, Heading.CHIPS_OUT)
