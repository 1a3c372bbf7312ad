"""Every kind of entry, and the legs that it must have.

A rule is given what is remembered so far, and an entry's data and legs. It notes what later
entries will need, and returns the legs that are due. A new kind needs one line in `_BY_KIND`.
"""

import re
from collections.abc import Callable

from bank.audit.books_so_far import BooksSoFar, Data, Legs, Malformed, Published, Transferred, whole
from bank.audit.entries import games, money
from bank.audit.entries.corrections import correction
from bank.audit.report import Restore
from bank.ledger import CASH, HOUSE, MOST_CHIPS, EntryKind, player_account
from bank.odds import odds_from_document

Rule = Callable[[BooksSoFar, Data, Legs], Legs]
_FORMAT = 1


def _opened(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    books.findings.compare("the number of the entry that opens the bank", 1, books.number)
    books.findings.compare("the journal's format", _FORMAT, data["format"])
    if not re.fullmatch("[0-9a-f]{64}", data["public_key"]):
        books.findings.add("the public key", "64 hex digits", data["public_key"])
    elif books.public_key is None:
        books.public_key = data["public_key"]
    return {}


def _transfer(sign: int) -> Rule:
    def rule(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
        account = _account_of(data)
        amount = legs.get(account, 0) * sign
        if not 1 <= amount <= MOST_CHIPS:
            raise Malformed(f"the amount for {account}", f"1 to {MOST_CHIPS:,} chips", amount)
        if (method := data["method"]) not in ("cash", "card", "free"):
            raise Malformed("its method", "cash, card or free", method)
        books.reversibles.add(books.number, Transferred(account, method), amount * sign)
        if method == "cash":
            books.box.chips_bought += amount * sign
        return {account: amount * sign, CASH: -amount * sign}

    return rule


def _account_of(data: Data) -> str:
    return HOUSE if data.get("player") is None else player_account(whole(data, "player"))


def _reversal(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    number = whole(data, "reverses")
    undone = books.reversibles.take(number)
    if undone is None:
        raise Malformed("what it reverses", "a transfer not yet reversed", f"entry {number}")
    (account, method, over), amount = undone
    books.findings.compare("whose chips it moves", account, _account_of(data))
    books.findings.compare("its method", method, data["method"])
    if over is not None:
        books.findings.compare("the difference it undoes", over, money.decimal(data, "over"))
        books.box.found -= over
    elif method == "cash":
        books.box.chips_bought -= amount
    return {account: -amount, CASH: amount}


def _odds(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    version = whole(data, "odds")
    if version in books.odds:
        raise Malformed(f"odds version {version}", "to be published once", "it published again")
    books.odds[version] = Published(data["document"], odds_from_document(data["document"]), {})
    return {}


def _table(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    """A table from release 1.0.0 is first heard of when it is re-priced."""
    table, version = whole(data, "table"), whole(data, "odds")
    if version not in books.odds:
        raise Malformed("its odds", "a version published earlier", f"version {version}")
    if table in books.tables:
        books.findings.compare("the odds that it replaces", books.tables[table], data.get("was"))
    books.tables[table] = version
    return {}


def _about_a_person(_books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    whole(data, "account")
    return {}


def _restore(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    if (ends := whole(data, "backup_ends")) != books.number - 1:
        raise Malformed("the last entry of its backup", books.number - 1, ends)
    books.restores.append(Restore(books.number, books.at))
    return {}


_BY_KIND: dict[EntryKind, Rule] = {
    EntryKind.OPENED: _opened,
    EntryKind.DEPOSIT: _transfer(+1),
    EntryKind.WITHDRAWAL: _transfer(-1),
    EntryKind.REVERSAL: _reversal,
    EntryKind.FEE: games.fee,
    EntryKind.LEAVE: games.leave,
    EntryKind.SETTLEMENT: games.settlement,
    EntryKind.VOID: games.void,
    EntryKind.RELEASE: games.release,
    EntryKind.DECLINE: games.decline,
    EntryKind.ODDS: _odds,
    EntryKind.TABLE: _table,
    EntryKind.CHIPS: money.chips,
    EntryKind.ROLE: _about_a_person,
    EntryKind.ACCESS: _about_a_person,
    EntryKind.ERASURE: _about_a_person,
    EntryKind.CORRECTION: correction,
    EntryKind.DIFFERENCE: money.difference,
    EntryKind.NIGHT: money.night,
    EntryKind.RESTORE: _restore,
}
# Plain text is looked up faster than an enum's members.
RULES = {kind.value: rule for kind, rule in _BY_KIND.items()}
