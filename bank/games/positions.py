"""A stored game as the rules engine sees it. Its caches hold only what follows from rows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from bank.fairness import BANK_SEAT, DiceSource, GameFacts, LoggedMove, SeatFacts
from bank.odds import Kind
from bank.rules import (
    Dice,
    FrameResult,
    HouseRules,
    Move,
    Play,
    Point,
    Roll,
    Sheet,
    parse_move,
    play_bank,
    to_move,
)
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


def played_for(seat: Seat) -> frozenset[Point]:
    """The points in whose frames the service made a move."""
    moves = tuple((move, auto) for _, move, auto in seat.moves)
    if not any(auto for _, auto in moves):
        return frozenset()
    return _played_for(seat.game.odds.rules, dice_source(seat.game), seat.number, moves)


@lru_cache(maxsize=512)
def _played_for(
    rules: HouseRules, source: DiceSource, seat: int, moves: tuple[tuple[str, bool], ...]
) -> frozenset[Point]:
    play, roll, places = Play.start(rules), source.roll_for(seat), set()
    for move, auto in moves:
        if auto:
            places.add(len(play.finished))
        play = play.move(parse_move(move), roll)
    return frozenset(made.point for place, made in enumerate(play.sheet.frames) if place in places)


def order_throws(game: Game) -> dict[int, list[Dice]]:
    """Each seat's throws in the order round, by seat number. Empty if there was none."""
    throws: dict[int, list[Dice]] = {}
    if game.order and not game.is_scored:
        for each in dice_source(game).order_round(len(game.seats), game.table.pace).throws:
            throws.setdefault(each.seat, []).append(each.dice)
    return throws


def bank_play(game: Game) -> Play | None:
    """None until the bank has played, since derived dice would give its sheet away."""
    if game.odds.kind is not Kind.BEAT_THE_BANK or game.status not in (Status.HELD, Status.SETTLED):
        return None
    if game.is_scored:
        return Play(bank_sheet(game), None)
    return play_bank(game.odds.rules, dice_source(game).roll_for(BANK_SEAT))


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
