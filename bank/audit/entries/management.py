"""Entries about the bank itself: opening it, odds, tables, people and restores."""

import re

from bank.audit.books_so_far import BooksSoFar, Data, Legs, Malformed, Published, whole
from bank.audit.report import Restore
from bank.ledger.names import player_account
from bank.odds import stored_odds

_FORMAT = 1


def opened(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    books.findings.compare("the number of the entry that opens the bank", 1, books.number)
    books.findings.compare("the journal's format", _FORMAT, data["format"])
    if not re.fullmatch("[0-9a-f]{64}", data["public_key"]):
        books.findings.add("the public key", "64 hex digits", data["public_key"])
    elif books.public_key is None:
        books.public_key = data["public_key"]
    return {}


def odds(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    version = whole(data, "odds")
    if version in books.odds:
        raise Malformed(f"odds version {version}", "to be published once", "it published again")
    books.odds[version] = Published(data["document"], stored_odds(data["document"]))
    return {}


def table(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    """A table from release 1.0.0 is first heard of when it is re-priced."""
    table, version = whole(data, "table"), whole(data, "odds")
    if version not in books.odds:
        raise Malformed("its odds", "a version published earlier", f"version {version}")
    if table in books.tables:
        books.findings.compare("the odds that it replaces", books.tables[table], data.get("was"))
    books.tables[table] = version
    return {}


def about_a_person(_books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    whole(data, "account")
    return {}


def role(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    books.bankers.discard(account := whole(data, "account"))
    if data.get("role") == "banker":
        books.bankers.add(account)
    return {}


def backup(_books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    if data["to"] not in ("download", "second-place"):
        raise Malformed("where the backup went", "download or second-place", data["to"])
    return {}


def restore(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    if (ends := whole(data, "backup_ends")) != books.number - 1:
        raise Malformed("the last entry of its backup", books.number - 1, ends)
    books.restores.append(Restore(books.number, books.at))
    return {}


def merge(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    old, kept = whole(data, "account"), whole(data, "into")
    source, target = player_account(old), player_account(kept)
    if old == kept or source in books.merged or target in books.merged:
        raise Malformed("what it merges", "two accounts that are still in use", [old, kept])
    if books.actor is None or not books.has_note:
        books.findings.add("who merged the accounts, and why", "both", "one missing")
    if books.on_duty & {old, kept}:
        books.findings.add("the accounts that it merges", "both off duty", "one on duty")
    _check_paid_up(books, old)
    books.merged[source] = target
    chips = books.balances.get(source, 0)
    return {source: -chips, target: chips}


def duty(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    member = whole(data, "account")
    begins = member not in books.on_duty
    if data["on"] is not begins:
        raise Malformed("whether the duty begins", begins, data["on"])
    if begins:
        _check_paid_up(books, member)
    books.on_duty ^= {member}
    return {}


def _check_paid_up(books: BooksSoFar, player: int) -> None:
    is_seated = any(player in game.seats for game in books.open_games.values())
    if is_seated or any(player == owed for _, owed in books.held):
        books.findings.add(f"the games of player {player}", "all paid", "one that is not")
