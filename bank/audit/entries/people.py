"""Merging two accounts, and desk duty."""

from bank.audit.books_so_far import BooksSoFar, Data, Legs, Malformed, whole
from bank.ledger.names import player_account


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
