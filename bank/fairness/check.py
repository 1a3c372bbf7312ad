"""Checking a game record, with nothing to go on but the record."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from bank.fairness.dice_source import BANK_SEAT, ORDER_FRAME, DiceSource
from bank.fairness.finding import Finding, faces, seat_name
from bank.fairness.reading import read_record
from bank.fairness.record import BrokenGame, FrameRow, Record, ThrowRow, payouts_by_seat
from bank.fairness.replay import replay
from bank.fairness.seeds import commitment
from bank.refusals import FeeOutOfRange, ImpossibleFrame
from bank.rules import Dice, OrderRound, Pace, Sheet
from bank.rules.point import POINTS


def check_record(record: object) -> list[Finding]:
    """All that is wrong with a record. Raises UnreadableFile if it has not the shape of one."""
    findings: list[Finding] = []
    try:
        for finding in _check(read_record(record)):
            findings.append(finding)
    except BrokenGame as broken:
        findings.append(broken.finding)
    return findings


def _check(record: Record) -> Iterator[Finding]:
    order = tuple(range(1, len(record.seats) + 1))
    for due, row in zip(order, record.seats, strict=True):
        if row.seat != due:
            raise BrokenGame("seats", "seats are numbered from 1", str(due), str(row.seat))
    yield from _check_entries(record)
    if record.server_seed is not None:
        source = DiceSource.of(record.server_seed, [seat.seed for seat in record.seats])
        yield from _check_dice(record, source)
        opening = source.order_round(len(order), record.pace)
        _require_order_round(record, opening)
        order = opening.order
        frames, sheets = replay(record, order, record.throws[len(opening.throws) :])
        yield from _check_frames(record, frames)
    else:
        if record.throws:
            yield Finding("throws", "entered dice have no throws", "0", str(len(record.throws)))
        sheets = _entered_sheets(record)
    yield from _check_settlement(record, order, sheets)


def _check_entries(record: Record) -> Iterator[Finding]:
    odds, seats = record.odds, record.seats
    fewest = odds.terms.fewest_players
    if len(seats) < fewest and not record.is_void:
        raise BrokenGame("seats", "too few players", f"at least {fewest}", str(len(seats)))
    if (
        odds.terms.is_among_players
        and record.pace is Pace.TOGETHER
        and record.server_seed is not None
    ):
        yield Finding("pace", "a pot is played in turn", "turns", "together")
    for seat, _, fee, _, _ in seats:
        try:
            odds.require_fee(fee)
        except FeeOutOfRange:
            allowed = f"{odds.min_fee} to {odds.max_fee}"
            yield Finding(seat_name(seat), "the fee is out of range", allowed, str(fee))
        if odds.terms.has_equal_fees and fee != seats[0].fee:
            yield Finding(seat_name(seat), "fees in a pot differ", str(seats[0].fee), str(fee))


def _check_dice(record: Record, source: DiceSource) -> Iterator[Finding]:
    if (due := commitment(source.server_seed)) != record.commitment:
        yield Finding("commitment", "it is not of this server seed", due, record.commitment)
    for row in record.throws:
        if (dice := source.throw(row.seat, row.frame, row.throw, len(row.dice))) != row.dice:
            yield Finding(row.place, "the seeds give other dice", faces(dice), faces(row.dice))


def _require_order_round(record: Record, opening: OrderRound) -> None:
    # A record that stops short is caught later, by its unfilled sheets.
    for (seat, throw, dice), row in zip(opening.throws, record.throws, strict=False):
        due = ThrowRow(seat, ORDER_FRAME, throw, dice, None, Dice())
        if row != due:
            raise BrokenGame(row.place, "the order round differs", _told(due), _told(row))


def _told(row: ThrowRow) -> str:
    return f"{row.place}: {faces(row.dice)}, point {row.point or 'none'}, kept {faces(row.kept)}"


def _check_frames(record: Record, made: list[FrameRow]) -> Iterator[Finding]:
    listed = record.frames
    if made == listed:
        return
    if record.pace is Pace.TOGETHER:
        # A frame can end on a declaration, so throws do not show which seat finished first.
        made, listed = (sorted(rows, key=lambda row: row.seat) for rows in (made, listed))
    for due, row in zip_longest(made, listed, fillvalue="nothing"):
        if due != row:
            yield Finding("frames", "the throws make another frame", str(due), str(row))
            return


def _entered_sheets(record: Record) -> dict[int, Sheet]:
    sheets = {row.seat: Sheet(record.odds.rules) for row in record.seats}
    if record.odds.terms.needs_bank_sheet:
        sheets[BANK_SEAT] = Sheet(record.odds.rules)
    for seat, number, result in record.frames:
        if seat not in sheets:
            raise BrokenGame("frames", "no such seat", "a seat in the game", seat_name(seat))
        if number != (due := len(sheets[seat].frames) + 1):
            raise BrokenGame(seat_name(seat), "a frame is out of sequence", str(due), str(number))
        try:
            sheets[seat] = sheets[seat].add(result)
        except ImpossibleFrame as refusal:
            place, found = f"{seat_name(seat)}, frame {number}", f"this: {refusal.message}"
            raise BrokenGame(place, "the frame is impossible", "a legal frame", found) from None
    return sheets


def _check_settlement(
    record: Record, order: Sequence[int], sheets: dict[int, Sheet]
) -> Iterator[Finding]:
    unfilled = [seat for seat, sheet in sheets.items() if not sheet.is_full]
    payouts = fees = {row.seat: row.fee for row in record.seats}
    if not record.is_void:
        if unfilled:
            place, played = seat_name(unfilled[0]), len(sheets[unfilled[0]].frames)
            raise BrokenGame(place, "the sheet is not full", f"{len(POINTS)} frames", str(played))
        payouts = payouts_by_seat(record.odds, order, fees, sheets)
    elif order and not unfilled and record.server_seed is not None:
        yield Finding("status", "a game played to its end cannot be voided", "finished", "void")
    for seat, _, _, total, payout in record.seats:
        due = None if record.is_void else sheets[seat].total
        if total != due:
            yield Finding(seat_name(seat), "the total is wrong", _number(due), _number(total))
        if payout != payouts[seat]:
            yield Finding(seat_name(seat), "the payout is wrong", str(payouts[seat]), str(payout))


def _number(total: int | None) -> str:
    return "none" if total is None else str(total)
