"""A real-dice game can be corrected at any time, so the little that takes is remembered."""

import json

from bank.audit.books_so_far import (
    BooksSoFar,
    Data,
    JackpotPart,
    Legs,
    Malformed,
    OpenGame,
    PaidSeat,
    whole,
)
from bank.audit.entries import jackpots
from bank.ledger.names import HOUSE, player_account


def keep_correctable(books: BooksSoFar, game_id: int, game: OpenGame, record_hash: object) -> None:
    terms = {term: game.terms.get(term) for term in ("table", "odds", "pace", "dice")}
    seats = [(player, seat.fee, seat.reserve, seat.payout) for player, seat in game.seats.items()]
    books.correctable[game_id] = json.dumps((terms, seats, game.scorers, game.jackpot, record_hash))


def correction(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    """As with a settlement, only the record can say what each payout should be."""
    game_id, findings = whole(data, "game"), books.findings
    game, latest_record = _recall(books, game_id)
    for term in ("table", "odds"):
        findings.compare(f"its {term}", game.terms[term], data[term])
    findings.compare("the record that it replaces", latest_record, data["replaces"])
    if type(data["record"]) is not str or data["record"] == latest_record:
        findings.add("its record", "the hash of a new one", data["record"])
    is_shared = game.published.odds.terms.is_among_players
    due, shares = jackpots.played(books, game, data)
    for player, seat in game.seats.items():
        if (account := books.heir(player_account(player))) in due:
            raise Malformed(f"the seats of {account}", "one", "two, since a merge")
        due[account] = legs.get(account, 0)
        seat.payout += due[account]
        prize = seat.payout - shares.get(player, 0)
        if prize < 0 or (not is_shared and prize > seat.fee + seat.reserve):
            findings.add(f"the payout of player {player}", "one that the odds allow", seat.payout)
    if is_shared:
        findings.compare("the change in the pot's payouts", 0, sum(due.values()))
    if books.actor is None:
        findings.add("its actor", "the banker who corrected it", None)
    else:
        game.scorers = sorted({*(game.scorers or ()), books.actor})
    books.recorded = game
    keep_correctable(books, game_id, game, data["record"])
    return due | {HOUSE: -sum(due.values())}


def _recall(books: BooksSoFar, game_id: int) -> tuple[OpenGame, object]:
    if (packed := books.correctable.get(game_id)) is None:
        raise Malformed("the game", "a settled real-dice game with no win declined", "another")
    terms, rows, scorers, jackpot, record_hash = json.loads(packed)
    seats = {player: PaidSeat(fee, reserve, None, {}, paid) for player, fee, reserve, paid in rows}
    if any((game_id, player) in books.held for player in seats):
        raise Malformed("the game", "one that is paid in full", "a payout waiting for the banker")
    part = jackpot and JackpotPart(*jackpot)
    return OpenGame(terms, books.odds[terms["odds"]], seats, scorers, part), record_hash
