"""What may go into a table's jackpot account, and what may leave it."""

from bank.audit.books_so_far import BooksSoFar, Data, Legs, Malformed, whole
from bank.ledger.names import HOUSE, jackpot_account


def moved(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    source = jackpot_account(whole(data, "table"))
    target = HOUSE if data["to"] is None else jackpot_account(whole(data, "to"))
    if target == source:
        raise Malformed("where it moves the jackpot", "another table or the house", "the same")
    if (amount := -legs.get(source, 0)) < 1:
        raise Malformed(f"the chips taken from {source}", "1 or more", amount)
    if books.actor is None or not books.has_note:
        books.findings.add("who moved the jackpot, and why", "both", "one missing")
    return {source: -amount, target: amount}
