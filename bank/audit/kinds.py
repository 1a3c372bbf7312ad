"""Every kind of entry, and the legs that it must have.

A rule is given what is remembered so far, and an entry's data and legs. It notes what later
entries will need, and returns the legs that are due. A new kind needs one line in `_BY_KIND`.
"""

import re
from collections.abc import Callable

from bank.audit import box_kinds, game_kinds
from bank.audit.correction_kind import correction
from bank.audit.memory import Data, Legs, Malformed, Memory, Published, Transferred, whole
from bank.audit.report import Restore
from bank.ledger import CASH, HOUSE, MOST_CHIPS, EntryKind, player_account
from bank.odds import odds_from_document

Rule = Callable[[Memory, Data, Legs], Legs]
_FORMAT = 1


def _opened(memory: Memory, data: Data, _legs: Legs) -> Legs:
    memory.findings.compare("the number of the entry that opens the bank", 1, memory.number)
    memory.findings.compare("the journal's format", _FORMAT, data["format"])
    if not re.fullmatch("[0-9a-f]{64}", data["public_key"]):
        memory.findings.add("the public key", "64 hex digits", data["public_key"])
    elif memory.public_key is None:
        memory.public_key = data["public_key"]
    return {}


def _transfer(sign: int) -> Rule:
    def rule(memory: Memory, data: Data, legs: Legs) -> Legs:
        account = _account_of(data)
        amount = legs.get(account, 0) * sign
        if not 1 <= amount <= MOST_CHIPS:
            raise Malformed(f"the amount for {account}", f"1 to {MOST_CHIPS:,} chips", amount)
        if (method := data["method"]) not in ("cash", "card", "free"):
            raise Malformed("its method", "cash, card or free", method)
        memory.reversibles.add(memory.number, Transferred(account, method), amount * sign)
        if method == "cash":
            memory.box.chips_bought += amount * sign
        return {account: amount * sign, CASH: -amount * sign}

    return rule


def _account_of(data: Data) -> str:
    return HOUSE if data.get("player") is None else player_account(whole(data, "player"))


def _reversal(memory: Memory, data: Data, _legs: Legs) -> Legs:
    number = whole(data, "reverses")
    undone = memory.reversibles.take(number)
    if undone is None:
        raise Malformed("what it reverses", "a transfer not yet reversed", f"entry {number}")
    (account, method, over), amount = undone
    memory.findings.compare("whose chips it moves", account, _account_of(data))
    memory.findings.compare("its method", method, data["method"])
    if over is not None:
        memory.findings.compare("the difference it undoes", over, box_kinds.decimal(data, "over"))
        memory.box.found -= over
    elif method == "cash":
        memory.box.chips_bought -= amount
    return {account: -amount, CASH: amount}


def _odds(memory: Memory, data: Data, _legs: Legs) -> Legs:
    version = whole(data, "odds")
    if version in memory.odds:
        raise Malformed(f"odds version {version}", "to be published once", "it published again")
    memory.odds[version] = Published(data["document"], odds_from_document(data["document"]), {})
    return {}


def _table(memory: Memory, data: Data, _legs: Legs) -> Legs:
    """A table from release 1.0.0 is first heard of when it is re-priced."""
    table, version = whole(data, "table"), whole(data, "odds")
    if version not in memory.odds:
        raise Malformed("its odds", "a version published earlier", f"version {version}")
    if table in memory.tables:
        memory.findings.compare("the odds that it replaces", memory.tables[table], data.get("was"))
    memory.tables[table] = version
    return {}


def _about_a_person(_memory: Memory, data: Data, _legs: Legs) -> Legs:
    whole(data, "account")
    return {}


def _restore(memory: Memory, data: Data, _legs: Legs) -> Legs:
    if (ends := whole(data, "backup_ends")) != memory.number - 1:
        raise Malformed("the last entry of its backup", memory.number - 1, ends)
    memory.restores.append(Restore(memory.number, memory.at))
    return {}


_BY_KIND: dict[EntryKind, Rule] = {
    EntryKind.OPENED: _opened,
    EntryKind.DEPOSIT: _transfer(+1),
    EntryKind.WITHDRAWAL: _transfer(-1),
    EntryKind.REVERSAL: _reversal,
    EntryKind.FEE: game_kinds.fee,
    EntryKind.LEAVE: game_kinds.leave,
    EntryKind.SETTLEMENT: game_kinds.settlement,
    EntryKind.VOID: game_kinds.void,
    EntryKind.RELEASE: game_kinds.release,
    EntryKind.DECLINE: game_kinds.decline,
    EntryKind.ODDS: _odds,
    EntryKind.TABLE: _table,
    EntryKind.CHIPS: box_kinds.chips,
    EntryKind.ROLE: _about_a_person,
    EntryKind.ACCESS: _about_a_person,
    EntryKind.ERASURE: _about_a_person,
    EntryKind.CORRECTION: correction,
    EntryKind.DIFFERENCE: box_kinds.difference,
    EntryKind.NIGHT: box_kinds.night,
    EntryKind.RESTORE: _restore,
}
# Plain text is looked up faster than an enum's members.
RULES = {kind.value: rule for kind, rule in _BY_KIND.items()}
