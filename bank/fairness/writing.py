"""From the stored facts of a game to its record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

from bank.fairness.dice import BANK_SEAT, ORDER_FRAME, DiceSource, commitment, require_seed
from bank.fairness.record import (
    FORMAT,
    FrameRow,
    Record,
    SeatRow,
    ThrowRow,
    entered_order,
    frame_row,
    payouts_by_seat,
    throw_row,
)
from bank.odds import Odds
from bank.refusals import GameNotOver
from bank.rules import FrameResult, Move, Pace, Play, Sheet, Thrown, play_bank
from bank.words import _


class LoggedMove(NamedTuple):
    tick: int
    """Orders the moves of all the seats in a game."""
    move: Move
    auto: bool = False
    """Whether the computer made the move on the player's behalf."""


class SeatFacts(NamedTuple):
    """A seat has a seed and moves when dice are derived, and frames when they are entered."""

    seat: int
    account: int
    fee: int
    seed: str | None = None
    seed_by_server: bool = False
    moves: Sequence[LoggedMove] = ()
    frames: Sequence[FrameResult] = ()


@dataclass(frozen=True, slots=True)
class GameFacts:
    game: int
    odds: Odds
    odds_document: dict[str, Any]
    """As it was published. Today's way of writing the same odds might differ."""
    pace: Pace
    server_seed: bytes | None = field(repr=False)
    """None when staff scored real dice."""
    seats: Sequence[SeatFacts]
    bank_frames: Sequence[FrameResult] = ()
    entered_by: Sequence[int] = ()
    started: bool = True


class _Course(NamedTuple):
    """How a game went."""

    order: tuple[int, ...]
    sheets: dict[int, Sheet]
    frames: list[FrameRow]
    throws: list[ThrowRow]


def write_record(facts: GameFacts, *, void: bool = False) -> Record:
    """As if the table's jackpot account were empty: see `with_jackpot_held`."""
    seats = sorted(facts.seats, key=lambda seat: seat.seat)
    record = Record(
        format=FORMAT,
        game=facts.game,
        status="void" if void else "finished",
        dice="entered" if facts.server_seed is None else "derived",
        pace=facts.pace,
        odds=facts.odds_document,
        seats=[],
        frames=[],
    )
    if facts.server_seed is None:
        record["entered_by"] = list(facts.entered_by)
        course = _entered(facts, seats)
    else:
        record["commitment"] = commitment(facts.server_seed)
        record["server_seed"] = facts.server_seed.hex()
        source = DiceSource.of(facts.server_seed, [require_seed(seat.seed) for seat in seats])
        course = _derived(facts, seats, source, void)

    payouts = fees = {seat.seat: seat.fee for seat in seats}
    if not void:
        if not course.order or not all(sheet.is_full for sheet in course.sheets.values()):
            raise GameNotOver(_("A game has no record until every sheet is full or it is voided."))
        payouts = payouts_by_seat(facts.odds, course.order, fees, course.sheets)
        if facts.odds.terms.jackpot:
            record["jackpot_held"] = 0
    record["seats"] = [
        _seat(facts, seat, None if void else course.sheets[seat.seat].total, payouts[seat.seat])
        for seat in seats
    ]
    record["frames"], record["throws"] = course.frames, course.throws
    return record


def with_jackpot_held(record: Record, odds: Odds, held: int) -> Record:
    """A finished game's record, given what the jackpot account held. Nothing is replayed, so this
    can wait until the ledger is locked and that figure is sure."""
    if (jackpot := odds.terms.jackpot) is None:
        return record
    totals = [row["total"] or 0 for row in record["seats"]]
    stated, _left = jackpot.share_out(record["jackpot_held"], totals)
    shares, _left = jackpot.share_out(held, totals)
    restated = record.copy()
    restated["jackpot_held"] = held
    restated["seats"] = [row.copy() for row in record["seats"]]
    for row, before, share in zip(restated["seats"], stated, shares, strict=True):
        row["payout"] += share - before
    return restated


def _entered(facts: GameFacts, seats: list[SeatFacts]) -> _Course:
    results = {seat.seat: seat.frames for seat in seats}
    if facts.odds.terms.needs_bank_sheet:
        results[BANK_SEAT] = facts.bank_frames
    blank = Sheet(facts.odds.rules)
    sheets = {seat: reduce(Sheet.add, made, blank) for seat, made in results.items()}
    frames = [row for seat, sheet in sheets.items() for row in _frames(seat, sheet.frames)]
    frames.sort(key=entered_order)
    return _Course(tuple(seat.seat for seat in seats), sheets, frames, [])


def _derived(facts: GameFacts, seats: list[SeatFacts], source: DiceSource, void: bool) -> _Course:
    if not facts.started:
        return _Course((), {}, [], [])
    order, opening = source.order_round(len(seats), facts.pace)
    throws = [throw_row(seat, ORDER_FRAME, number, Thrown(dice)) for seat, number, dice in opening]
    frames: list[FrameRow] = []
    plays = dict.fromkeys(order, Play.start(facts.odds.rules))
    rolls = {seat: source.roll_for(seat) for seat in order}
    # Declaring and keeping fill in a throw that is already listed, so each place is remembered.
    places: dict[tuple[int, int, int], int] = {}
    for seat, (_order, move, auto) in _in_order_made(seats):
        before = plays[seat]
        play = plays[seat] = before.move(move, rolls[seat])
        number = len(before.finished) + 1
        frame = play.frame
        if frame is None or not frame.throws:
            frame = play.finished[-1]
            frames.append(frame_row(seat, number, play.sheet.frames[-1]))
        row = throw_row(seat, number, len(frame.throws), frame.throws[-1])
        if auto:
            row["auto"] = True
        place = places.setdefault((seat, number, len(frame.throws)), len(throws))
        if place == len(throws):
            throws.append(row)
        else:
            throws[place] |= row

    sheets = {seat: play.sheet for seat, play in plays.items()}
    if facts.odds.terms.needs_bank_sheet and not void:
        bank = play_bank(facts.odds.rules, source.roll_for(BANK_SEAT))
        sheets[BANK_SEAT] = bank.sheet
        frames += _frames(BANK_SEAT, bank.sheet.frames)
        for number, frame in enumerate(bank.finished, 1):
            throws += (throw_row(BANK_SEAT, number, *throw) for throw in enumerate(frame.throws, 1))
    return _Course(order, sheets, frames, throws)


def _in_order_made(seats: list[SeatFacts]) -> list[tuple[int, LoggedMove]]:
    moves = [(seat.seat, logged) for seat in seats for logged in seat.moves]
    return sorted(moves, key=lambda pair: pair[1].tick)


def _seat(facts: GameFacts, seat: SeatFacts, total: int | None, payout: int) -> SeatRow:
    row = SeatRow(seat=seat.seat, account=seat.account, fee=seat.fee, total=total, payout=payout)
    if facts.server_seed is not None:
        row["seed"] = seat.seed
        if seat.seed_by_server:
            row["seed_by_server"] = True
    return row


def _frames(seat: int, results: Iterable[FrameResult]) -> list[FrameRow]:
    return [frame_row(seat, number, result) for number, result in enumerate(results, 1)]
