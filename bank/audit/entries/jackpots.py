"""What may go into a table's jackpot account, and what may leave it."""

from bank.audit.books_so_far import BooksSoFar, Data, JackpotPart, Legs, Malformed, OpenGame, whole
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


def played(books: BooksSoFar, game: OpenGame, data: Data) -> tuple[Legs, dict[int, int]]:
    """Of a settlement or a correction: the account's leg, and each winner's share."""
    jackpot, winners = game.published.odds.terms.jackpot, data.get("jackpot_winners")
    if jackpot is None:
        books.findings.compare("the winners of a jackpot that its odds lack", None, winners)
        return {}, {}
    if type(winners) is not list or winners != [each for each in game.seats if each in winners]:
        raise Malformed("its jackpot's winners", "a list of its players, in seat order", winners)
    account = jackpot_account(game.terms["table"])
    holds = books.balances.get(account, 0)
    held, so_far, _ = game.jackpot or (holds, 0, [])
    left, share = held + jackpot.per_game * len(game.seats), 0
    if winners:
        share, left = divmod(jackpot.start + left, len(winners))
    change = max(left - held - so_far, -holds)
    game.jackpot = JackpotPart(held, so_far + change, winners)
    return {account: change}, dict.fromkeys(winners, share)


def beyond_the_start(game: OpenGame, shares: dict[int, int], player: int) -> int:
    jackpot = game.published.odds.terms.jackpot
    return shares[player] - jackpot.start // len(shares) if jackpot and player in shares else 0
