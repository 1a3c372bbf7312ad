"""Following a record's throws through the rules engine."""

from collections.abc import Sequence

from bank.fairness.dice_source import BANK_SEAT
from bank.fairness.finding import faces, seat_name
from bank.fairness.record import BrokenGame, FrameRow, Record, ThrowRow
from bank.fairness.stages import Stage, Stages, stages_under
from bank.odds import Kind
from bank.refusals import IllegalMove
from bank.rules import Dice, Frame, Pace, Point, Sheet, bank_move, to_move
from bank.rules.choices import DECLARE, ONLY_THROW
from bank.rules.move import Keep

_HOOLIGAN = Point.H


def replay(
    record: Record, order: Sequence[int], throws: Sequence[ThrowRow]
) -> tuple[list[FrameRow], dict[int, Sheet]]:
    """The frames and sheets that these throws make. Raises BrokenGame at the first bad one."""
    sheets = dict.fromkeys(order, Sheet(record.odds.rules))
    if record.odds.kind is Kind.BEAT_THE_BANK:
        sheets[BANK_SEAT] = Sheet(record.odds.rules)
    stages = stages_under(record.odds.rules)
    under_way: dict[int, Stage] = {}
    made = []
    for row in throws:
        seat, number, throw, _, point, _ = row
        stage = under_way.pop(seat, None)
        if stage is None:
            if len(sheets) > 1 or seat not in sheets or sheets[seat].is_full:
                _require_turn(row, order, sheets, record.pace)
            stage = Stage.of(Frame.start(sheets[seat])) if seat == BANK_SEAT else stages.first
        sheet = sheets[seat]
        if number != len(sheet.frames) + 1 or throw != stage.throws_made + 1:
            due = f"frame {len(sheet.frames) + 1}, throw {stage.throws_made + 1}"
            found = f"frame {number}, throw {throw}"
            raise BrokenGame(row.place, "this throw is out of sequence", due, found)
        if point and stage.frame.point is None and point not in sheet.declarable:
            raise _illegal(row, sheet.why_not(point))
        # The bank's moves depend on its whole sheet, so the engine is asked about every one.
        is_bank = seat == BANK_SEAT
        stage = Stage.of(_follow(stage.frame, row)) if is_bank else _advance(stages, stage, row)
        if stage.result is None:
            under_way[seat] = stage
        else:
            sheets[seat] = sheet.add(stage.result)
            made.append(FrameRow(seat, number, stage.result))
    return made, sheets


def _advance(stages: Stages, stage: Stage, row: ThrowRow) -> Stage:
    _, _, _, dice, point, kept = row
    # Only dice kept for H can differ from each other, and so be out of order.
    is_hooligan = point is _HOOLIGAN
    key = (point, Dice(sorted(kept)) if is_hooligan else kept, *sorted(dice))
    after = stage.after.get(key)
    if after is None or (is_hooligan and not _same_choice(kept, row)):
        after = stage.after[key] = stages.of(_follow(stage.frame, row))
    return after


def _illegal(row: ThrowRow, why: str) -> BrokenGame:
    return BrokenGame(row.place, "the move is illegal", "a legal move", f"this: {why}")


def _require_turn(
    row: ThrowRow, order: Sequence[int], sheets: dict[int, Sheet], pace: Pace
) -> None:
    seats = to_move(order, sheets, pace)
    if not seats and BANK_SEAT in sheets and not sheets[BANK_SEAT].is_full:
        seats = (BANK_SEAT,)
    if row.seat not in seats:
        expected = " or ".join(map(seat_name, seats)) or "the end of the game"
        raise BrokenGame(row.place, "this throw is out of turn", expected, seat_name(row.seat))


def _follow(frame: Frame, row: ThrowRow) -> Frame:
    try:
        frame = _make_moves(frame, row)
    except IllegalMove as refusal:
        raise _illegal(row, refusal.message) from None
    _, point, kept = frame.throws[-1]
    if point != row.point:
        expected, found = str(point), str(row.point or "none")
        raise BrokenGame(row.place, "the throw counts towards another point", expected, found)
    if kept != row.kept and not _same_choice(kept, row):
        raise BrokenGame(row.place, "the wrong dice are set aside", faces(kept), faces(row.kept))
    return frame


def _make_moves(frame: Frame, row: ThrowRow) -> Frame:
    """The moves that a listed throw stands for: throwing or passing, declaring, and keeping."""
    passed = frame.throws and frame.point is None
    frame = frame.pass_(row.dice) if passed else frame.throw(row.dice)
    if frame.point is None:
        if row.seat == BANK_SEAT:
            _require_bank_move(frame, row, DECLARE[row.point] if row.point else "pass")
        if row.point is None:
            return frame
        frame = frame.declare(row.point)
    if frame.point is Point.H and frame.legal_moves not in ((), ONLY_THROW):
        if row.seat == BANK_SEAT:
            _require_bank_move(frame, row, Keep(row.kept))
        frame = frame.keep(row.kept)
    return frame


def _require_bank_move(frame: Frame, row: ThrowRow, made: object) -> None:
    if made != (due := bank_move(frame)):
        raise BrokenGame(row.place, "the bank left its fixed way of playing", str(due), str(made))


def _same_choice(kept: Dice, row: ThrowRow) -> bool:
    """From 4 5 4, keeping 5 4 is as true to the order thrown as keeping 4 5."""
    dice = iter(row.dice)
    return sorted(kept) == sorted(row.kept) and all(face in dice for face in row.kept)
