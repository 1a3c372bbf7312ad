"""What follows from a game's state, for its pages and its record."""

from itertools import groupby

import orjson

from bank.fairness import BANK_SEAT, GameFacts, LoggedMove, SeatFacts
from bank.games.state import GameState, SeatState
from bank.rules import Dice, Play, Point, parse_move, play_bank
from bank.store.models import Status


def played_for(game: GameState, seat: SeatState) -> set[Point]:
    """The points in whose frames the computer made a move. It never stops short of a frame's end,
    so its last move before the player's next tells where it stopped."""
    points: set[Point] = set()
    step = 0
    for is_by_the_service, run in groupby(seat.moves, lambda made: made.is_by_the_service):
        first, step = step, step + len(list(run))
        if is_by_the_service:
            before, after = (
                game.play_of(seat._replace(moves=seat.moves[:end])).sheet for end in (first, step)
            )
            points.update(frame.point for frame in after.frames[len(before.frames) :])
    return points


def order_throws(game: GameState) -> dict[int, list[Dice]]:
    """Each seat's throws in the order round, by seat number. Empty if there was none."""
    throws: dict[int, list[Dice]] = {}
    if game.order and not game.uses_real_dice:
        for each in game.dice_source.order_round(len(game.order), game.table.pace).throws:
            throws.setdefault(each.seat, []).append(each.dice)
    return throws


def bank_play(game: GameState) -> Play | None:
    """None until the bank has played, since derived dice would give its sheet away."""
    if not game.odds.terms.needs_bank_sheet or game.status not in (Status.HELD, Status.SETTLED):
        return None
    if game.uses_real_dice:
        return Play(game.bank_sheet, None)
    return play_bank(game.odds.rules, game.dice_source.roll_for(BANK_SEAT))


def facts_of(game: GameState) -> GameFacts:
    return GameFacts(
        game=game.id,
        odds=game.odds,
        odds_document=orjson.loads(game.odds_document),
        pace=game.table.pace,
        server_seed=game.server_seed,
        seats=[
            SeatFacts(
                seat=seat.number,
                account=seat.account_id,
                fee=seat.fee,
                seed=seat.seed,
                seed_by_server=seat.seed_by_server,
                moves=[
                    LoggedMove(made.tick, parse_move(made.move), made.is_by_the_service)
                    for made in seat.moves
                ],
                frames=seat.sheet.frames,
            )
            for seat in game.seats
        ],
        bank_frames=game.bank_sheet.frames,
        entered_by=sorted({frame.scorer for frame in game.scored}),
        started=bool(game.order),
    )
