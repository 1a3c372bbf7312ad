"""The legs that a game's entries must have, worked out afresh rather than by the code that
posted them."""

from bank.audit.books_so_far import (
    BooksSoFar,
    Data,
    Held,
    Legs,
    Malformed,
    OpenGame,
    PaidSeat,
    is_text,
    whole,
)
from bank.audit.entries import jackpots
from bank.audit.entries.corrections import keep_correctable
from bank.ledger.names import HOUSE, escrow_account, held_account, jackpot_account, player_account
from bank.rules import Pace

_PACES = frozenset(pace.value for pace in Pace)
_SHARED_TERMS = ("table", "odds", "pace", "dice", "commitment")


def fee(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    game_id, player = whole(data, "game"), whole(data, "player")
    game = _unfinished(books, game_id, data)
    _check_terms(books, game, data)
    if player in game.seats:
        raise Malformed(f"the fees of player {player}", "one", "a second")
    if player in books.on_duty:
        books.findings.add(f"the fees of player {player}", "none while on desk duty", "one")
    account = player_account(player)
    paid = -legs.get(account, 0)
    odds = game.published.odds
    odds.require_fee(paid)
    reserve = odds.reserve(paid)
    if game.seats and odds.terms.has_equal_fees:
        books.findings.compare("the pot's fee", next(iter(game.seats.values())).fee, paid)
    due = {account: -paid, escrow_account(game_id): paid + reserve}
    if reserve:
        due[HOUSE] = -reserve
    game.seats[player] = PaidSeat(paid, reserve, data.get("seed_hash"), due)
    return _with_added(due, game_id, game) if len(game.seats) == 1 else due


def leave(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    game, player = books.open_games.get(whole(data, "game")), whole(data, "player")
    if game is None or player not in game.seats:
        raise Malformed(f"player {player}", "a seat in an unfinished game", None)
    books.findings.compare("its table", game.terms["table"], data["table"])
    paid = game.seats.pop(player).legs
    if not game.seats:
        paid = _with_added(paid, data["game"], game)
    return {account: -amount for account, amount in paid.items()}


def _with_added(legs: Legs, game_id: int, game: OpenGame) -> Legs:
    """What the house adds to a pot is in escrow for as long as anyone is seated."""
    if not (added := game.published.odds.terms.added):
        return legs
    escrow = escrow_account(game_id)
    return legs | {HOUSE: legs.get(HOUSE, 0) - added, escrow: legs[escrow] + added}


def settlement(books: BooksSoFar, data: Data, legs: Legs) -> Legs:
    """Only the record can say what each payout should be. Here they are kept within bounds."""
    game_id, game = _end(books, data)
    if not game.seats:
        raise Malformed("the fees of a settled game", "at least one", None)
    odds = game.published.odds
    is_shared = odds.terms.is_among_players
    due, shares = jackpots.played(books, game, data)
    for player, seat in game.seats.items():
        account, holding = player_account(player), held_account(game_id, player)
        payout = due[account] = seat.payout = legs.get(account, 0) + legs.get(holding, 0)
        prize = payout - shares.get(player, 0)
        if prize < 0 or (not is_shared and prize > seat.fee + seat.reserve):
            books.findings.add(f"the payout of player {player}", "one that the odds allow", payout)
        if odds.approve_over is not None and payout > odds.approve_over:
            due[account], due[holding] = 0, payout
            from_jackpot = jackpots.beyond_the_start(game, shares, player)
            books.held[game_id, player] = Held(data["table"], seat.fee, payout, from_jackpot)
    if is_shared:
        fees = sum(seat.fee for seat in game.seats.values())
        prizes = fees - odds.terms.rake_from(fees) + odds.terms.added
        books.findings.compare("the pot's payouts", prizes, sum(due.values()))
    if game.terms.get("dice") == "entered":
        keep_correctable(books, game_id, game, data.get("record"))
    return _with_escrow_emptied(books, game_id, due)


def void(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    game_id, game = _end(books, data)
    books.findings.compare("the jackpot's winners", None, data.get("jackpot_winners"))
    due = {}
    for player, seat in game.seats.items():
        due[player_account(player)] = seat.payout = seat.fee
    return _with_escrow_emptied(books, game_id, due)


def release(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    holding, account, held = _take_held(books, data)
    return {holding: -held.payout, account: held.payout}


def decline(books: BooksSoFar, data: Data, _legs: Legs) -> Legs:
    holding, account, held = _take_held(books, data)
    books.correctable.pop(data["game"], None)
    due = {holding: -held.payout, account: held.fee}
    if held.from_jackpot:
        due[jackpot_account(held.table)] = held.from_jackpot
    return due | {HOUSE: -sum(due.values())}


def _unfinished(books: BooksSoFar, game_id: int, data: Data) -> OpenGame:
    if (game := books.open_games.get(game_id)) is not None:
        return game
    if game_id in books.finished:
        raise Malformed("the game", "one that is not over", "one that had already ended")
    whole(data, "table")
    published = books.odds.get(whole(data, "odds"))
    if published is None:
        raise Malformed("its odds", "a version published earlier", f"version {data['odds']}")
    game = books.open_games[game_id] = OpenGame(data, published, {})
    return game


def _check_terms(books: BooksSoFar, game: OpenGame, data: Data) -> None:
    for term in _SHARED_TERMS:
        books.findings.compare(f"its {term}", game.terms.get(term), data.get(term))
    if data["pace"] not in _PACES:
        books.findings.add("its pace", " or ".join(Pace), data["pace"])
    if data["dice"] == "derived":
        if not all(is_text(data.get(key)) for key in ("commitment", "seed_hash")):
            books.findings.add("derived dice", "a commitment and a seed hash", "one missing")
    elif data["dice"] != "entered":
        books.findings.add("its dice", "derived or entered", data["dice"])


def _end(books: BooksSoFar, data: Data) -> tuple[int, OpenGame]:
    game_id = whole(data, "game")
    game = books.recorded = _unfinished(books, game_id, data)
    del books.open_games[game_id]
    books.finished.add(game_id)
    books.games_ended += 1
    for term in ("table", "odds"):
        books.findings.compare(f"its {term}", game.terms[term], data[term])
    if type(data.get("record")) is not str:
        books.findings.add("its record", "a hash", data.get("record"))
    if "entered_by" in data or game.terms.get("dice") == "entered":
        game.scorers = _scorers(books, game, data.get("entered_by"))
    return game_id, game


def _scorers(books: BooksSoFar, game: OpenGame, listed: object) -> list[int] | None:
    if game.terms.get("dice") == "derived":
        books.findings.add("who entered its dice", "nobody, as they were derived", listed)
    elif type(listed) is list and all(type(scorer) is int for scorer in listed):
        return listed
    else:
        books.findings.add("who entered its dice", "a list of staff", listed)
    return None


def _with_escrow_emptied(books: BooksSoFar, game_id: int, payouts: Legs) -> Legs:
    account = escrow_account(game_id)
    escrow = books.balances.get(account, 0)
    payouts[HOUSE] = escrow - sum(payouts.values())
    payouts[account] = -escrow
    return payouts


def _take_held(books: BooksSoFar, data: Data) -> tuple[str, str, Held]:
    game_id, player = whole(data, "game"), whole(data, "player")
    held = books.held.pop((game_id, player), None)
    if held is None:
        raise Malformed(f"player {player}", "a payout waiting for the banker", None)
    books.findings.compare("its table", held.table, data["table"])
    return held_account(game_id, player), player_account(player), held
