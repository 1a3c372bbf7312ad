"""A game as the API shows it. Built from rows already loaded, so that a move reads none twice."""

from datetime import datetime

from typing_extensions import TypedDict

from bank.fairness import commitment
from bank.games.positions import bank_play, order_throws, played_for
from bank.games.state import GameState, SeatState
from bank.ledger.entries import timestamp
from bank.rules import Dice, Pace, Point, Sheet
from bank.store.models import Hold, Status
from bank.web.auth import me
from bank.web.views.stakes import may_see_stakes


class Frame(TypedDict):
    point: Point
    count: int
    score: int


class Bank(TypedDict):
    """`total` leaves out the head start."""

    sheet: list[Frame]
    total: int


class Seat(TypedDict):
    """`dice`, `kept` and `point` are of the frame in hand, and empty between frames.

    `last_throw` is the seat's latest throw, even one that ended a frame. `total` is the sheet's
    so far. `played_for` lists the points in whose frames the computer made a move. `seed` and
    `payout` are null until the game is over.

    `fee`, `payout` and `hold` are null for all but the game's players and staff, except in a pot
    that is still gathering, and in a game that ended in a season ranked by chips.
    """

    seat: int
    account: int
    name: str
    fee: int | None
    order_round: list[list[int]]
    step: int
    legal_moves: list[str]
    sheet: list[Frame]
    dice: list[int]
    kept: list[int]
    point: Point | None
    last_throw: list[int]
    deadline: str | None
    autopilot: bool
    played_for: list[Point]
    total: int
    payout: int | None
    hold: Hold | None
    seed: str | None


class Game(TypedDict):
    """`order` is the seats in order of play. `server_seed` is null until the game is over, and
    `bank` unless the bank has played a sheet."""

    id: int
    status: Status
    table: int
    odds: int
    pace: Pace
    paused: bool
    version: int
    commitment: str | None
    server_seed: str | None
    order: list[int]
    seats: list[Seat]
    bank: Bank | None


def game_json(game: GameState) -> Game:
    secret = game.server_seed
    to_move = {seat.number for seat in game.to_move}
    opening, bank = order_throws(game), bank_play(game)
    seats = [
        _seat(game, seat, seat.number in to_move, opening.get(seat.number, []))
        for seat in game.seats
    ]
    status = game.status
    if not may_see_stakes(me(), game):
        # Only a large payout is held, so that would tell of the stake.
        status = Status.SETTLED if status is Status.HELD else status
        for shown in seats:
            shown["fee"] = shown["payout"] = shown["hold"] = None
    return {
        "id": game.id,
        "status": status,
        "table": game.table.id,
        "odds": game.odds_id,
        "pace": game.table.pace,
        "paused": game.table.is_stopped,
        "version": game.version,
        "commitment": commitment(secret) if secret else None,
        "server_seed": secret.hex() if secret and game.is_over else None,
        "order": list(game.order),
        "seats": seats,
        "bank": {"sheet": sheet_json(bank.sheet), "total": bank.sheet.total} if bank else None,
    }


def sheet_json(sheet: Sheet) -> list[Frame]:
    return [
        {"point": point, "count": count, "score": sheet.rules.score(point, count)}
        for point, count in sheet.frames
    ]


def _seat(game: GameState, seat: SeatState, to_move: bool, opening: list[Dice]) -> Seat:
    play = game.play_of(seat)
    in_hand = play.frame if play.frame and play.frame.throws else None
    latest = in_hand or (play.finished[-1] if play.finished else None)
    sheet = seat.sheet
    return {
        "seat": seat.number,
        "account": seat.account_id,
        "name": seat.name,
        "fee": seat.fee,
        "order_round": [list(dice) for dice in opening],
        "step": seat.step,
        "legal_moves": [str(move) for move in play.legal_moves] if to_move else [],
        "sheet": sheet_json(sheet),
        "dice": list(in_hand.throws[-1].dice) if in_hand else [],
        "kept": list(in_hand.kept) if in_hand else [],
        "point": in_hand.point if in_hand else None,
        "last_throw": list(latest.throws[-1].dice) if latest else [],
        "deadline": moment(game.table.falls_due(seat.deadline, seat.has_more_time)),
        "autopilot": seat.on_autopilot,
        "played_for": sorted(played_for(game, seat)),
        "total": sheet.total,
        "payout": seat.payout,
        "hold": seat.hold,
        "seed": seat.seed if game.is_over else None,
    }


def moment(at: datetime | None) -> str | None:
    return timestamp(at) if at else None
