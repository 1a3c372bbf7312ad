"""One game, from the offer to its record."""

from typing import Any, cast

import orjson
from pydantic import Field
from sqlalchemy.orm import Session
from typing_extensions import TypedDict

from bank.accounts import DESK
from bank.audit.receipts import receipt_for
from bank.fairness import Record
from bank.fairness.dice import LONGEST_SEED
from bank.games import entering, friends, holds, offers, playing, settling
from bank.games.records import latest_entry
from bank.games.storing import find_game, get_game, unfinished_games, with_every_seat
from bank.ledger.entries import timestamp
from bank.odds.solver import advise
from bank.refusals import NoHints, NotYourTurn
from bank.reports.history import past_games
from bank.rules import parse_move
from bank.store.models import Hold
from bank.tables.publishing import price_ahead
from bank.web.api.game_json import Frame, Game, game_json, sheet_json
from bank.web.api.routing import (
    BANKER,
    PLAYER,
    SIGNED_IN,
    Amount,
    Body,
    Id,
    Paging,
    ReasonBody,
    perform,
    route,
)
from bank.web.auth import me
from bank.web.context import now, reading
from bank.web.limits import LARGEST_ID
from bank.web.views.stakes import record_for


class EntryBody(Body):
    fee: Amount
    seed: str | None = Field(
        None, min_length=1, max_length=LONGEST_SEED, description="If left out, one is drawn."
    )


class MoveBody(Body):
    # Even a negative step is only a wrong one, and so a conflict.
    step: int = Field(ge=-LARGEST_ID, le=LARGEST_ID, description="Your seat's.", examples=[0])
    move: str = Field(description="One of your seat's `legal_moves`.", examples=["throw"])


class AutopilotBody(Body):
    on: bool


class PlayOutBody(Body):
    account: Id


class DeclineBody(ReasonBody):
    account: Id


class Games(TypedDict):
    games: list[Game]


class Choice(TypedDict):
    """`cost` is the chips lost on average by making this move and not the best."""

    move: str
    cost: float


class Hint(TypedDict):
    """Your legal moves at `step`, best first."""

    step: int
    moves: list[Choice]


class Receipt(TypedDict):
    """The bank's signed word for its journal up to one entry, for `hooligan verify --receipt`."""

    format: int
    public_key: str
    number: int
    hash: str
    entry: dict[str, Any]
    signature: str


@route("POST /tables/<id:table_id>/games", PLAYER)
def offer(table_id: int) -> Game:
    """Get the game that you would join here, with its commitment. This costs nothing."""
    return perform(lambda s: game_json(offers.offer_game(s, table_id, me(), now())))


@route("GET /me/games", PLAYER)
def read_my_games() -> Games:
    """List your unfinished games."""
    return {"games": [game_json(game) for game in unfinished_games(reading(), me().id)]}


@route("GET /games/<id:game_id>", SIGNED_IN)
def read_game(game_id: int) -> Game:
    """Read a game as it stands."""
    return game_json(get_game(reading(), game_id))


@route("POST /games/<id:game_id>/entries", PLAYER, creates=True)
def enter(game_id: int, body: EntryBody) -> Game:
    """Pay the fee and take a seat."""
    entrant = entering.Entrant(me(), body.fee, body.seed)
    if offer := find_game(reading(), game_id, only_for=me().id):
        price_ahead(reading(), offer.odds_id, offer.odds, body.fee)
    return perform(lambda s: game_json(entering.enter(s, game_id, entrant, me(), now())))


@route("POST /games/<id:game_id>/leave", PLAYER)
def leave(game_id: int) -> Game:
    """Leave a game that has not started, with your fee."""
    return perform(lambda s: game_json(entering.leave(s, game_id, me().id, me(), now())))


@route("POST /games/<id:game_id>/start", PLAYER + DESK)
def start(game_id: int) -> Game:
    """Start a game before its seats are full."""
    return perform(lambda s: game_json(entering.start_game(s, game_id, me(), now())))


@route("POST /games/<id:game_id>/moves", PLAYER)
def move(game_id: int, body: MoveBody) -> Game:
    """Make a move."""
    step, chosen = body.step, parse_move(body.move)

    def run(session: Session) -> Game:
        moved = playing.make_move(session, game_id, step, chosen, me(), now())
        return game_json(with_every_seat(session, moved))

    return perform(run)


@route("GET /games/<id:game_id>/hint", PLAYER)
def read_hint(game_id: int) -> Hint:
    """Ask for the best move, and what each of the others would cost."""
    game = get_game(reading(), game_id)
    seat = game.require_seat(me().id)
    if not game.odds.hints:
        raise NoHints("These odds allow no hints.")
    frame = game.play_of(seat).frame if game.is_to_move(seat) else None
    if frame is None:
        raise NotYourTurn("It is not your turn.")
    advice = advise(game.odds, frame, seat.fee)
    return {
        "step": seat.step,
        "moves": [
            {"move": str(move), "cost": max(0.0, advice[0].value - value) * seat.fee}
            for move, value in advice
        ],
    }


@route("POST /games/<id:game_id>/autopilot", PLAYER)
def autopilot(game_id: int, body: AutopilotBody) -> Game:
    """Have the computer finish for you, or take over again."""
    return _set_autopilot(game_id, me().id, body.on)


@route("POST /games/<id:game_id>/play-out", DESK)
def play_out(game_id: int, body: PlayOutBody) -> Game:
    """Have the computer finish for a player who has left."""
    return _set_autopilot(game_id, body.account, True)


def _set_autopilot(game_id: int, player_id: int, is_on: bool) -> Game:
    return perform(
        lambda s: game_json(playing.set_autopilot(s, game_id, player_id, is_on, me(), now()))
    )


@route("POST /games/<id:game_id>/rematch", PLAYER)
def rematch(game_id: int) -> Game:
    """Offer a rematch, and get the game to enter. Nobody is seated until they pay."""
    return perform(lambda s: game_json(friends.offer_rematch(s, game_id, me(), now())))


@route("POST /games/<id:game_id>/void", BANKER)
def void(game_id: int, body: ReasonBody) -> Game:
    """Stop an unfinished game and return its fees."""
    return perform(lambda s: game_json(settling.void_game(s, game_id, body.reason, me(), now())))


@route("POST /games/<id:game_id>/release", BANKER)
def release(game_id: int) -> Game:
    """Pay a game's held payouts."""
    return perform(lambda s: game_json(holds.release(s, game_id, me(), now())))


@route("POST /games/<id:game_id>/decline", BANKER)
def decline(game_id: int, body: DeclineBody) -> Game:
    """Decline one player's held payout, and return their fee."""
    return perform(
        lambda s: game_json(holds.decline(s, game_id, body.account, body.reason, me(), now()))
    )


@route("GET /games/<id:game_id>/receipt", PLAYER)
def read_receipt(game_id: int) -> Receipt:
    """Get a signed receipt for your latest entry in a game: the fee, then the settlement."""
    return cast(Receipt, receipt_for(reading(), latest_entry(reading(), game_id, me().id)))


@route("GET /games/<id:game_id>/record", SIGNED_IN)
def read_record(game_id: int) -> Record:
    """Read the record of a game that is over. It is for those who may see the game's stakes."""
    # A fragment is sent untouched, so these are the very bytes that the journal hashed.
    return cast(Record, orjson.Fragment(record_for(me(), game_id)))


class PastGame(TypedDict):
    """A corrected sheet is as corrected. The `payout` of a declined win is the fee returned."""

    id: int
    ended_at: str
    table: int
    sheet: list[Frame]
    total: int
    lowest_wins: bool
    fee: int
    payout: int
    hold: Hold | None


class History(TypedDict):
    games: list[PastGame]
    next: int | None


@route("GET /me/history", PLAYER)
def read_my_history(query: Paging) -> History:
    """List your finished games, newest first. Voided games are left out."""
    found = past_games(reading(), me().id, query.cursor, query.limit)
    games: list[PastGame] = [
        {
            "id": game.id,
            "ended_at": timestamp(game.ended_at),
            "table": game.table_id,
            "sheet": sheet_json(game.sheet),
            "total": game.sheet.total,
            "lowest_wins": game.played_low,
            "fee": game.fee,
            "payout": game.payout,
            "hold": game.hold,
        }
        for game in found.games
    ]
    return {"games": games, "next": found.older}
