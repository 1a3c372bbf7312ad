"""A stored game as the rules engine sees it. Its caches hold only what follows from rows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from bank.fairness import DiceSource, GameFacts, LoggedMove, SeatFacts
from bank.rules import FrameResult, HouseRules, Move, Play, Point, Roll, Sheet, parse_move, to_move
from bank.store.models import Game, Seat, Status


def dice_source(game: Game) -> DiceSource:
    if game.server_seed is None:
        raise ValueError(f"Game {game.id} is played with real dice.")
    return _dice_source(game.server_seed, tuple(seat.seed or "" for seat in game.seats))


@lru_cache(maxsize=512)
def _dice_source(server_seed: bytes, seeds: tuple[str, ...]) -> DiceSource:
    return DiceSource.of(server_seed, seeds)


def roll_of(seat: Seat) -> Roll:
    return dice_source(seat.game).roll_for(seat.number)


def moves_of(seat: Seat) -> list[Move]:
    return [parse_move(move) for _, move, _ in seat.moves]


def play_of(seat: Seat) -> Play:
    moves = tuple(move for _, move, _ in seat.moves)
    return _played(seat.game.odds.rules, dice_source(seat.game), seat.number, moves)


@lru_cache(maxsize=2048)
def _played(rules: HouseRules, source: DiceSource, seat: int, moves: tuple[str, ...]) -> Play:
    """A seat that has not moved is not replayed, and one that has costs only its new moves."""
    if not moves:
        return Play.start(rules)
    earlier = _played(rules, source, seat, moves[:-1])
    return earlier.move(parse_move(moves[-1]), source.roll_for(seat))


def sheet_from(rules: HouseRules, frames: Sequence[Any]) -> Sheet:
    return _filled(rules, tuple(map(tuple, frames)))


@lru_cache(maxsize=2048)
def _filled(rules: HouseRules, frames: tuple[tuple[Any, ...], ...]) -> Sheet:
    if not frames:
        return Sheet(rules)
    point, count = frames[-1]
    return _filled(rules, frames[:-1]).add(FrameResult(Point(point), count))


def sheet_of(seat: Seat) -> Sheet:
    return sheet_from(seat.game.odds.rules, seat.frames)


def bank_sheet(game: Game) -> Sheet:
    """As staff entered it. With derived dice it stays empty, as the record works it out."""
    return sheet_from(game.odds.rules, game.bank_frames)


def seats_to_move(game: Game) -> list[Seat]:
    if game.status is not Status.PLAYING or game.is_scored:
        return []
    sheets = {seat.number: sheet_of(seat) for seat in game.seats}
    return [game.seats[number - 1] for number in to_move(game.order, sheets, game.table.pace)]


def legal_moves(game: Game) -> dict[int, tuple[Move, ...]]:
    """By seat number, for the seats that are to move."""
    return {seat.number: play_of(seat).legal_moves for seat in seats_to_move(game)}


def facts_of(game: Game) -> GameFacts:
    return GameFacts(
        game=game.id,
        odds=game.odds,
        pace=game.table.pace,
        server_seed=game.server_seed,
        seats=[
            SeatFacts(
                seat=seat.number,
                account=seat.account_id,
                fee=seat.fee,
                seed=seat.seed,
                seed_by_server=seat.seed_by_server,
                moves=[LoggedMove(tick, parse_move(move), auto) for tick, move, auto in seat.moves],
                frames=sheet_of(seat).frames,
            )
            for seat in game.seats
        ],
        bank_frames=bank_sheet(game).frames,
        entered_by=sorted({scorer for _, scorer in game.scored}),
        started=bool(game.order),
    )
